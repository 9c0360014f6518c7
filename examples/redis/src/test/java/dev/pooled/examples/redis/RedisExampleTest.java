package dev.pooled.examples.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Named.named;

import dev.pooled.LeaseTimeoutException;
import dev.pooled.PoolBuilder;
import dev.pooled.PoolException;
import dev.pooled.PoolStats;
import dev.pooled.servers.RedisServer;
import dev.pooled.servers.SilentProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

@Timeout(180)
class RedisExampleTest {
    private static final int CALLERS = 16;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final ExecutorService threads = Executors.newFixedThreadPool(CALLERS);
    private final AtomicBoolean finished = new AtomicBoolean();
    private final AtomicInteger acknowledged = new AtomicInteger();
    private final Map<String, Integer> failuresInARow = new ConcurrentHashMap<>();

    @AutoClose
    private RedisServer server;

    private CacheJedisPool pool;

    @BeforeEach
    void start() throws Exception {
        // What it has acknowledged survives a kill.
        server = RedisServer.launch("appendonly yes", "appendfsync no");
        pool = new CacheJedisPool(
                new JedisFactory(address(), DefaultJedisClientConfig.builder().build()));
    }

    @AfterEach
    void stop() {
        threads.shutdownNow();
        if (pool != null) {
            pool.close();
        }
    }

    @Test
    void theProgramCountsEachPersonOnceAndLeavesNoKey() {
        assertThat(RedisExample.run(address())).startsWith("5000 visits by 1000 people");
        try (Jedis redis = connect(server)) {
            assertThat(redis.dbSize()).isZero();
        }
    }

    @Test
    void aKillAndRestartUnderLoadLosesNoWriteAndNoConnection() throws Exception {
        var visitors = new Visitors(pool);
        var callers = new ArrayList<Future<?>>();
        for (int caller = 0; caller < CALLERS; caller++) {
            String name = "caller-" + caller;
            callers.add(threads.submit(() -> keepVisiting(visitors, name)));
        }
        await().atMost(PATIENCE).until(() -> acknowledged.get() > 1_000);

        server.stop();
        // No caller is held until the server is back: each gets its failure, again and again.
        awaitEveryCaller(failures -> failures > 5);
        assertThat(pool.stats().creationFailure()).containsInstanceOf(JedisConnectionException.class);
        int beforeRestart = acknowledged.get();

        server.start();
        awaitEveryCaller(failures -> failures == 0);
        await().atMost(PATIENCE).until(() -> acknowledged.get() > beforeRestart + 1_000);
        finished.set(true);
        for (Future<?> caller : callers) {
            caller.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }

        assertThat(visitors.count("home")).isEqualTo(acknowledged.get());
        pool.closeAsync().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        PoolStats stats = pool.stats();
        assertThat(stats.totalDestroyed()).isEqualTo(stats.totalCreated());
        try (Jedis redis = connect(server)) {
            await().untilAsserted(() -> assertThat(redis.clientList().lines()).hasSize(1));
        }
    }

    @Test
    void theNextHolderInheritsNoTransactionAndNoDatabase() {
        pool.resize(1, 1);
        pool.run(redis -> {
            redis.select(3);
            redis.multi().set("abandoned", "never committed");
        });

        pool.run(redis -> redis.set("next", "holder"));

        try (Jedis redis = connect(server)) {
            assertThat(redis.keys("*")).containsExactly("next");
            redis.select(3);
            assertThat(redis.dbSize()).isZero();
        }
        assertThat(pool.stats().totalCreated()).isEqualTo(2);
    }

    static Stream<Named<Consumer<Jedis>>> selectsThatJedisDoesNotTrack() {
        return Stream.of(
                named("in a pipeline", redis -> {
                    try (Pipeline pipeline = redis.pipelined()) {
                        pipeline.select(3);
                    }
                }),
                named("in a pipeline left open", redis -> redis.pipelined().select(3)),
                named("in a transaction", redis -> {
                    Transaction transaction = redis.multi();
                    transaction.sendCommand(Command.SELECT, "3");
                    transaction.exec();
                }),
                named("as a raw command", redis -> redis.sendCommand(Command.SELECT, "3")),
                named("before a raw MULTI", redis -> {
                    redis.sendCommand(Command.SELECT, "3");
                    redis.sendCommand(Command.MULTI);
                }));
    }

    @ParameterizedTest
    @MethodSource("selectsThatJedisDoesNotTrack")
    void theNextHolderIsInTheConfiguredDatabase(Consumer<Jedis> select) {
        restartPool(server.port, 5, options -> options.min(1).max(1).skipReadyCheckWithin(Duration.ofHours(1)));
        pool.run(redis -> redis.select(5)); // From here on, Jedis believes that it knows the database.
        pool.run(select::accept);

        pool.run(redis -> redis.set("next", "holder"));

        try (Jedis redis = connect(server)) {
            redis.select(5);
            assertThat(redis.keys("*")).containsExactly("next");
        }
    }

    @Test
    void aFailoverBetweenLeasesFailsNoCaller() throws Exception {
        try (var successor = RedisServer.launch();
                var name = new SilentProxy(server.port);
                Jedis primary = connect(successor)) {
            restartPool(name.port(), 0, options -> {});
            name.moveTo(successor.port);
            demoteInFavourOf(successor);

            // A pipeline throws no error reply, so only the check can save this write.
            pool.run(redis -> redis.pipelined().set("after", "failover"));

            assertThat(primary.get("after")).isEqualTo("failover");
        }
    }

    @Test
    void aReadonlyReplyRetiresTheConnectionEvenIfChecksAreSkipped() throws Exception {
        try (var successor = RedisServer.launch();
                var name = new SilentProxy(server.port);
                Jedis primary = connect(successor)) {
            restartPool(name.port(), 0, options -> options.min(1).max(1).skipReadyCheckWithin(Duration.ofHours(1)));
            name.moveTo(successor.port);
            demoteInFavourOf(successor);

            assertThatThrownBy(() -> pool.run(redis -> redis.set("first", "refused")))
                    .hasMessageStartingWith("READONLY");
            pool.run(redis -> redis.set("second", "written"));

            assertThat(primary.keys("*")).containsExactly("second");
        }
    }

    @Test
    void anAddressThatStillLeadsToTheReplicaIsNamed() throws Exception {
        try (var successor = RedisServer.launch()) {
            demoteInFavourOf(successor);

            assertThatThrownBy(() -> restartPool(server.port, 0, options -> {}))
                    .hasRootCauseMessage(address() + " is not a primary");
        }
    }

    @Test
    void anErrorReplyCostsNoConnection() {
        pool.resize(1, 1);
        long connection = pool.call(Jedis::clientId);
        pool.run(redis -> redis.set("text", "not a number"));

        assertThatThrownBy(() -> pool.run(redis -> redis.incr("text"))).isInstanceOf(JedisDataException.class);

        assertThat(pool.call(Jedis::clientId)).isEqualTo(connection);
    }

    @Test
    void abortEndsACheckThatHangsWithoutASocketTimeout() {
        var patient = new JedisFactory(
                address(),
                DefaultJedisClientConfig.builder().socketTimeoutMillis(0).build());
        try (var silenced = new CacheJedisPool(
                        patient, options -> options.min(0).max(1).preparationTimeout(Duration.ofMillis(500)));
                Jedis admin = connect(server)) {
            await().ignoreExceptions().until(() -> silenced.call(Jedis::ping) != null);
            long destroyedBefore = silenced.stats().totalDestroyed();
            admin.clientPause(PATIENCE.toMillis());

            assertThatThrownBy(() -> silenced.lease(Duration.ofMillis(50))).isInstanceOf(LeaseTimeoutException.class);

            await().until(() -> silenced.stats().totalDestroyed() == destroyedBefore + 1);
            assertThat(silenced.stats().overdueHooks()).isZero();
        }
    }

    private HostAndPort address() {
        return loopback(server.port);
    }

    private static HostAndPort loopback(int port) {
        return new HostAndPort("127.0.0.1", port);
    }

    /** Opens a connection that no pool knows of. */
    private static Jedis connect(RedisServer to) {
        return new Jedis(loopback(to.port));
    }

    private void restartPool(int port, int database, Consumer<PoolBuilder<Jedis>> options) {
        pool.close();
        var config = DefaultJedisClientConfig.builder().database(database).build();
        pool = new CacheJedisPool(new JedisFactory(loopback(port), config), options);
    }

    private void demoteInFavourOf(RedisServer successor) {
        try (Jedis admin = connect(server)) {
            admin.replicaof("127.0.0.1", successor.port);
        }
    }

    private void awaitEveryCaller(Predicate<Integer> failures) {
        await().atMost(PATIENCE)
                .untilAsserted(() ->
                        assertThat(failuresInARow.values()).hasSize(CALLERS).allMatch(failures));
    }

    /** Adds one new visitor after another, repeating each until Redis acknowledges it. */
    private void keepVisiting(Visitors visitors, String name) {
        int visit = 0;
        boolean settled = true;
        while (!(settled && finished.get()) && !Thread.currentThread().isInterrupted()) {
            try {
                visitors.add("home", name + "-" + visit);
                acknowledged.incrementAndGet();
                failuresInARow.put(name, 0);
                visit++;
                settled = true;
            } catch (PoolException | JedisConnectionException outage) {
                failuresInARow.merge(name, 1, Integer::sum);
                settled = false;
            }
        }
    }
}
