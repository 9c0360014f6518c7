package dev.pooled.examples.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pooled.LeaseTimeoutException;
import dev.pooled.PoolException;
import dev.pooled.PoolStats;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAccumulator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

@EnabledIf(
        value = "dev.pooled.examples.redis.RedisServer#isInstalledOrRequired",
        disabledReason = "redis-server is not on the PATH")
class RedisExampleTest {
    private static final int CALLERS = 16;
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration RECOVERY = Duration.ofSeconds(2);
    private static final Duration SCHEDULING_SLACK = Duration.ofSeconds(1);

    private final ExecutorService threads = Executors.newFixedThreadPool(CALLERS);
    private final AtomicBoolean finished = new AtomicBoolean();
    private final AtomicInteger acknowledged = new AtomicInteger();
    private final AtomicInteger failures = new AtomicInteger();
    private final LongAccumulator longestCallNanos = new LongAccumulator(Math::max, 0);
    private RedisServer server;
    private CacheJedisPool pool;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        server = new RedisServer(folder);
        server.start();
        pool = new CacheJedisPool(new JedisFactory(
                server.address(), DefaultJedisClientConfig.builder().build()));
    }

    @AfterEach
    void stop() {
        threads.shutdownNow();
        if (pool != null) {
            pool.close();
        }
        server.close();
    }

    @Test
    void theProgramCountsEachPersonOnceAndLeavesNoKey() {
        assertThat(RedisExample.run(server.address())).startsWith("5000 visits by 1000 people");
        try (Jedis redis = server.connect()) {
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

        server.kill();
        await().atMost(PATIENCE).until(() -> failures.get() > 5 * CALLERS);
        assertThat(pool.stats().creationFailure()).containsInstanceOf(JedisConnectionException.class);
        int beforeRestart = acknowledged.get();

        server.start();
        await().atMost(RECOVERY).pollInterval(Duration.ofMillis(10)).until(() -> acknowledged.get() > beforeRestart);
        await().atMost(PATIENCE).until(() -> acknowledged.get() > beforeRestart + 1_000);
        finished.set(true);
        for (Future<?> caller : callers) {
            caller.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }

        assertThat(visitors.count("home")).isEqualTo(acknowledged.get());
        assertThat(Duration.ofNanos(longestCallNanos.get()))
                .isLessThan(pool.options().leaseTimeout().plus(SCHEDULING_SLACK));
        pool.closeAsync().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        PoolStats stats = pool.stats();
        assertThat(stats.totalDestroyed()).isEqualTo(stats.totalCreated());
        try (Jedis redis = server.connect()) {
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

        try (Jedis redis = server.connect()) {
            assertThat(redis.keys("*")).containsExactly("next");
            redis.select(3);
            assertThat(redis.dbSize()).isZero();
        }
        assertThat(pool.stats().totalCreated()).isEqualTo(2);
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
                server.address(),
                DefaultJedisClientConfig.builder().socketTimeoutMillis(0).build());
        try (var silenced = new CacheJedisPool(
                        patient, options -> options.min(0).max(1).preparationTimeout(Duration.ofMillis(500)));
                Jedis admin = server.connect()) {
            await().ignoreExceptions().until(() -> silenced.call(Jedis::ping) != null);
            long destroyedBefore = silenced.stats().totalDestroyed();
            admin.clientPause(PATIENCE.toMillis());

            assertThatThrownBy(() -> silenced.lease(Duration.ofMillis(50))).isInstanceOf(LeaseTimeoutException.class);

            await().until(() -> silenced.stats().totalDestroyed() == destroyedBefore + 1);
            assertThat(silenced.stats().overdueHooks()).isZero();
        }
    }

    /** Adds one new visitor after another, repeating each until Redis acknowledges it. */
    private void keepVisiting(Visitors visitors, String name) {
        int visit = 0;
        boolean settled = true;
        while (!(settled && finished.get()) && !Thread.currentThread().isInterrupted()) {
            long start = System.nanoTime();
            try {
                visitors.add("home", name + "-" + visit);
                acknowledged.incrementAndGet();
                visit++;
                settled = true;
            } catch (PoolException | JedisConnectionException outage) {
                failures.incrementAndGet();
                settled = false;
            }
            longestCallNanos.accumulate(System.nanoTime() - start);
        }
    }
}
