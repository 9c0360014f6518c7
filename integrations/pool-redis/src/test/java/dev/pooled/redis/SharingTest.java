package dev.pooled.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pooled.ItemFactory;
import dev.pooled.KeyedPool;
import dev.pooled.Lease;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.Pool;
import dev.pooled.jdbc.PooledDataSource;
import dev.pooled.servers.RedisServer;
import io.lettuce.core.RedisClient;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.testing.exporter.InMemoryMetricReader;
import java.io.IOException;
import java.sql.Connection;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How places move while Redis is well. */
class SharingTest extends FleetFixture {
    private static RedisServer redis;

    private static RedisClient client;

    private final AtomicInteger hanging = new AtomicInteger();

    @BeforeAll
    static void startRedis() throws Exception {
        redis = RedisServer.launch();
        client = RedisClient.create(RESOURCES, redis.url());
    }

    @AfterAll
    static void stopRedis() {
        if (redis != null) {
            client.shutdown();
            redis.close();
        }
    }

    @BeforeEach
    void establish() {
        establish(redis.url(), name);
    }

    private RedisSharedLimit limit(int size) {
        return closing(RedisSharedLimit.connect(client, name, size, NO_EXPIRY));
    }

    @Test
    void aLeaseNeverTalksToRedis() throws Exception {
        RedisServer undisturbed = redis();
        establish(undisturbed.url(), name);
        Pool<Object> pool =
                closing(builder(limit(undisturbed.url(), 4, NO_EXPIRY)).min(2).build());
        var commands = commandsTo(undisturbed);
        long before = scriptCalls(commands);

        for (int i = 0; i < 200_000; i++) {
            pool.lease().close();
        }

        // The report that follows subscribing may still have been on its way.
        assertThat(scriptCalls(commands) - before).isLessThanOrEqualTo(1);
    }

    @Test
    void oneBusyMemberUsesTheWholeLimitAndNoMore() {
        closing(builder(limit(6)).min(3).build());
        closing(builder(limit(6)).min(3).build());
        assertThat(items.alive).hasValue(6);
        Pool<Object> busy = pool(limit(6));

        hold(busy, 6);

        assertThatThrownBy(() -> busy.lease(BRIEFLY))
                .isInstanceOf(LeaseTimeoutException.class)
                .hasMessageContaining("shared limit of 6");
        assertThat(items.most).hasValue(6);
    }

    @Test
    void tryLeaseTakesAFreePlaceAndEndsIfThereIsNone() {
        closing(builder(limit(2)).min(1).build());
        Pool<Object> pool = pool(limit(2));

        closing(pool.tryLease().orElseThrow());
        hold(pool, 1);

        assertThat(pool(limit(2)).tryLease()).isEmpty();
        assertThat(items.most).hasValue(2);
    }

    @Test
    void aNewcomerGetsAPlaceFromAMemberWhoseHoldsAreShort() {
        RedisSharedLimit first = limit(4);
        closing(new Load(pool(first), 8));
        await().until(() -> first.stats().held() == 4);

        hold(pool(limit(4)), 1);

        assertThat(items.most).hasValue(4);
    }

    @Test
    void aMemberWhoseLeasesNeverEndDoesNotShieldTheOthersFromANewcomer() {
        hold(pool(limit(10)), 7);
        RedisSharedLimit second = limit(10);
        closing(new Load(pool(second), 6));
        await().until(() -> second.stats().held() == 3);

        hold(pool(limit(10)), 1);

        assertThat(items.most).hasValue(10);
    }

    @Test
    void membersWhoseCreationsHangLeavePlacesForAHealthyOne() {
        hangInCreations(7, 7);
        hangInCreations(7, 14);
        hangInCreations(7, 15);

        hold(pool(limit(20)), 5);

        assertThat(hanging).hasValue(15);
    }

    @Test
    void aStartFillsMinWhileAnotherMembersCreationsHang() {
        hangInCreations(15, 15);

        closing(builder(limit(20)).min(5).build());

        assertThat(items.alive).hasValue(5);
    }

    /** Adds a member whose server is silent to a limit of 20, and waits until this many creations hang in all. */
    private void hangInCreations(int callers, int inAll) {
        CompletableFuture<Object> answer = new CompletableFuture<>();
        ItemFactory<Object> silent = () -> {
            hanging.incrementAndGet();
            return answer.join();
        };
        Pool<Object> pool = closing(Pool.builder(silent)
                .limit(limit(20))
                .maxConcurrentCreates(callers)
                .closeTimeout(Duration.ofMillis(1))
                .build());
        closing(() -> answer.completeExceptionally(new IOException("the test is over")));
        for (int caller = 0; caller < callers; caller++) {
            var unused = ask(pool);
        }
        await().until(() -> hanging.get() >= inAll);
    }

    @Test
    void underFullLoadSharesAreFairAndStayPut() {
        List<RedisSharedLimit> limits = Stream.generate(() -> limit(9)).limit(3).toList();
        List<Load> loads =
                limits.stream().map(limit -> closing(new Load(pool(limit), 12))).toList();
        await().during(BRIEFLY)
                .until(() -> limits.stream().allMatch(limit -> limit.stats().held() == 3));
        int created = items.created.get();

        long goal = loads.get(0).leases.get() + 1_500;
        await().until(() -> loads.stream().allMatch(load -> load.leases.get() > goal));

        assertThat(items.created).hasValue(created);
        assertThat(items.most).hasValue(9);
    }

    @Test
    void withMoreMembersThanPlacesAllGetTurns() {
        List<Load> loads = Stream.generate(() -> closing(new Load(pool(limit(2)), 2)))
                .limit(5)
                .toList();

        await().until(() -> loads.stream().allMatch(load -> load.leases.get() > 100));

        assertThat(items.most).hasValue(2);
    }

    @Test
    void nobodyWaitsForTheIdleItemsOfAMemberThatIsSilent() throws Exception {
        var link = linkTo(redis);
        RedisSharedLimit silent = limit(url(link), 4, NO_EXPIRY);
        closing(builder(silent).min(3).build());
        closing(builder(limit(4)).min(1).build());
        link.goSilent();

        hold(pool(limit(4)), 1);

        assertThat(silent.stats().held()).isEqualTo(3);
        assertThat(items.most).hasValue(4);
        link.close();
    }

    @Test
    void theirPlacesAreFreeOnceTheItemsOfAClosedPoolAreDestroyed() {
        var mayEnd = new CountDownLatch(1);
        Items slowToDestroy = new Items() {
            @Override
            public void destroy(Object item) throws InterruptedException {
                mayEnd.await();
            }
        };
        Pool<Object> leaving =
                Pool.builder(slowToDestroy).limit(limit(1)).min(1).build();
        Pool<Object> staying = pool(limit(1));

        var closed = leaving.closeAsync();
        assertThatThrownBy(() -> staying.lease(BRIEFLY)).isInstanceOf(LeaseTimeoutException.class);
        mayEnd.countDown();
        closed.join();

        assertThat(hold(staying, 1)).hasSize(1);
    }

    @Test
    void aProcessThatHasClosedLeavesNothingButTheStateWhichExpires() {
        try (RedisSharedLimit limit = RedisSharedLimit.connect(client, name, 3, NO_EXPIRY);
                Pool<Object> pool = builder(limit).min(3).build()) {
            assertThat(pool.stats().totalCreated()).isEqualTo(3);
        }

        var commands = commandsTo(redis);
        assertThat(commands.keys("*" + name + "*")).containsExactly(key("state"));
        assertThat(commands.hget(key("state"), "held")).isEqualTo("0");
        assertThat(commands.ttl(key("state"))).isPositive();
    }

    @Test
    void everyKeyExpiresInCaseAllProcessesAreKilled() {
        Pool<Object> pool = pool(limit(1));
        hold(pool, 1);
        var unused = ask(pool);
        var commands = commandsTo(redis);

        await().until(() -> commands.exists(key("waiting")) == 1);

        assertThat(commands.keys(key("*")))
                .hasSize(5)
                .allSatisfy(key -> assertThat(Duration.ofSeconds(commands.ttl(key)))
                        .isBetween(Duration.ofDays(6), Duration.ofDays(7)));
    }

    @Test
    void aLimitThatIsClosedBeforeItsPoolKeepsThePlaceOfAnItemInUse() {
        RedisSharedLimit limit = limit(redis.url(), 2, SHORT_EXPIRY);
        Pool<Object> pool = closing(builder(limit).min(2).build());
        Lease<Object> lease = pool.lease();
        Pool<Object> other = pool(limit(2));

        limit.close();

        hold(other, 1);
        assertThatThrownBy(() -> other.lease(SHORT_EXPIRY)).isInstanceOf(LeaseTimeoutException.class);
        lease.close();
        hold(other, 1);
        assertThatThrownBy(() -> pool.lease(BRIEFLY)).hasStackTraceContaining(name + "\" is closed");
        assertThat(items.most).hasValue(2);
    }

    @Test
    void theLowestSizeWinsForAsLongAsItsProcessLives() {
        List<String> log = log();
        RedisSharedLimit old = limit(5);
        Pool<Object> pool = pool(old);
        hold(pool, 5).forEach(Lease::close);

        RedisSharedLimit lower = limit(2);
        await().until(() -> items.alive.get() == 2);
        hold(pool, 2);
        assertThatThrownBy(() -> pool.lease(BRIEFLY)).hasMessageContaining("shared limit of 2");
        assertThat(log)
                .anyMatch(line -> line.matches("WARNING .* sizes from 2 to 5 .* and 5 in this one.*"))
                .anyMatch(line -> line.matches("WARNING .* sizes from 2 to 5 .* and 2 in this one.*"));

        lower.close();
        hold(pool, 3);
        assertThat(log).last().asString().endsWith("has the size 5 in all processes");
    }

    @Test
    void aNameIsOnlyData() {
        List<String> log = log();
        List<String> endings = List.of("a b", "a+b", "a%20b", "}:state", "*", "'); redis.call('FLUSHALL') --", "\r\nü");
        for (String ending : endings) {
            establish(redis.url(), name + ending);
            closing(RedisSharedLimit.connect(client, name + ending, 2, NO_EXPIRY));
            hold(pool(closing(RedisSharedLimit.connect(client, name + ending, 1, NO_EXPIRY))), 1);
        }

        assertThat(items.alive).hasValue(endings.size());
        assertThat(commandsTo(redis).keys("*" + name + "*"))
                .allMatch(key -> key.matches("pooled:v1:\\{[\\w%+*.-]+}:\\w+"));
        await().until(() -> log.stream().anyMatch(line -> line.contains(" ü")));
        assertThat(log).noneMatch(line -> line.contains("\n"));
    }

    @Test
    void keyedPoolsAndDataSourcesShareIt() throws Exception {
        KeyedPool<String, Object> keyed = closing(
                KeyedPool.<String, Object>builder(key -> key).limit(limit(3)).build());
        List<Lease<Object>> leases = Stream.of("a", "b", "c").map(keyed::lease).toList();
        var database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:");
        RedisSharedLimit limit = limit(3);
        var dataSource =
                closing(new PooledDataSource(database, pool -> pool.min(0).limit(limit)));

        leases.get(0).close();
        try (Connection connection = dataSource.getConnection()) {
            assertThat(connection.isValid(0)).isTrue();
            assertThat(keyed.stats().totalDestroyed()).isEqualTo(1);
            assertThatThrownBy(() -> keyed.lease("d", BRIEFLY)).isInstanceOf(LeaseTimeoutException.class);
        }
        closing(keyed.lease("d"));

        assertThat(dataSource.stats().totalDestroyed()).isEqualTo(1);
        leases.forEach(Lease::close);
    }

    /** Another release reads and writes these keys during a deploy. A change here needs a new version in them. */
    @Test
    void theKeysAreAsDocumented() {
        Pool<Object> pool = pool(limit(2));
        hold(pool, 2);
        var unused = ask(pool);
        var commands = commandsTo(redis);
        String prefix = "pooled:v1:{" + name + "}:";
        await().until(() -> commands.zcard(prefix + "waiting") == 1);

        String process = commands.zrange(prefix + "sizes", 0, -1).get(0);
        assertThat(commands.zscore(prefix + "sizes", process)).isEqualTo(2);
        assertThat(commands.zrange(prefix + "deadlines", 0, -1)).containsExactlyInAnyOrder(process, process + ":1");
        assertThat(commands.hget(prefix + "claims", process + ":1"))
                .matches("\\d+ 2 2 1 2 \\d{13} \\d+ 0 0 [0-2] [01]");
        assertThat(commands.hgetall(prefix + "state"))
                .containsAllEntriesOf(Map.of("held", "2", "wanted", "1", "entries", "4"))
                .containsKeys("server", "calledAt", "recoverUntil", "spareUntil", "contendedUntil")
                .containsKeys("planAt", "planIssued", "planApplied")
                .hasSize(11);
        assertThat(commands.pubsubChannels(prefix + "*"))
                .containsExactlyInAnyOrder(
                        prefix + "wake",
                        prefix + "wake:" + process,
                        prefix + "wake:since:" + commands.hget(prefix + "state", "recoverUntil"));
    }

    @Test
    void bothMetricsLibrariesShowPlacesHeldInUseByAllAndWaitedFor() {
        RedisSharedLimit limit = limit(5);
        var registry = new SimpleMeterRegistry();
        var reader = InMemoryMetricReader.create();
        var openTelemetry = closing(OpenTelemetrySdk.builder()
                .setMeterProvider(
                        SdkMeterProvider.builder().registerMetricReader(reader).build())
                .build());
        new MicrometerLimitMetrics(limit).bindTo(registry);
        var gauges = new OpenTelemetryLimitMetrics(limit, openTelemetry);
        Pool<Object> pool = pool(limit);
        Pool<Object> other = pool(limit(5));
        hold(pool, 2);
        hold(other, 3);
        Stream.of(pool, other, other, other).forEach(waiting -> {
            var unused = ask(waiting);
        });

        Map<String, Long> expected = Map.of(
                "pool.limit.size", 5L,
                "pool.limit.held", 2L,
                "pool.limit.fleet.held", 5L,
                "pool.limit.waiting", 1L,
                "pool.limit.fleet.waiting", 4L,
                "pool.limit.granting", 1L);
        await().untilAsserted(() -> expected.forEach((meter, value) -> assertThat(
                        registry.get(meter).tag("limit", name).gauge().value())
                .as(meter)
                .isEqualTo((double) value)));
        Map<String, Long> collected = new HashMap<>();
        reader.collectAllMetrics()
                .forEach(metric -> metric.getLongGaugeData()
                        .getPoints()
                        .forEach(point -> collected.put(metric.getName(), point.getValue())));
        assertThat(collected).isEqualTo(expected);
        gauges.close();
        assertThat(reader.collectAllMetrics()).isEmpty();
    }
}
