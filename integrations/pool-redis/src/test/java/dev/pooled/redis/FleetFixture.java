package dev.pooled.redis;

import dev.pooled.Lease;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.servers.RedisServer;
import dev.pooled.servers.SilentProxy;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;

/** Makes limits, pools and servers, and closes them in reverse order. Each limit stands for one process. */
abstract class FleetFixture {
    static final Duration SHORT_EXPIRY = Duration.ofSeconds(2);

    /** With this, nothing that a test sees can be the work of a heartbeat or an expiry. */
    static final Duration NO_EXPIRY = Duration.ofHours(1);

    static final Duration BRIEFLY = Duration.ofMillis(200);

    private static final Logger LOGGER = Logger.getLogger("dev.pooled");

    static {
        LOGGER.setUseParentHandlers(false);
    }

    final String name = UUID.randomUUID().toString();
    final Items items = new Items();

    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();

    @AfterEach
    void closeEverything() throws Exception {
        while (!toClose.isEmpty()) {
            toClose.pop().close();
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        toClose.push(resource);
        return resource;
    }

    static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofSeconds(40)).pollInterval(Duration.ofMillis(10));
    }

    RedisServer redis(String... configuration) throws Exception {
        return closing(RedisServer.launch(configuration));
    }

    RedisCommands<String, String> commandsTo(RedisServer redis) {
        return closing(RedisClient.create(redis.url())).connect().sync();
    }

    static long scriptCalls(RedisCommands<String, String> redis) {
        return (long) sumOfInfo(redis, "commandstats", "cmdstat_eval(?:sha)?:calls=(\\d+)");
    }

    static double sumOfInfo(RedisCommands<String, String> redis, String section, String pattern) {
        return Pattern.compile(pattern)
                .matcher(redis.info(section))
                .results()
                .mapToDouble(number -> Double.parseDouble(number.group(1)))
                .sum();
    }

    SilentProxy linkTo(RedisServer redis) throws IOException {
        return closing(new SilentProxy(redis.port));
    }

    static String url(SilentProxy link) {
        return "redis://127.0.0.1:" + link.port();
    }

    /** Sits out the wait of a Redis that has just started, which for members with a long expiry would be long. */
    static void establish(String url, String name) {
        try (var first = RedisSharedLimit.connect(url, name, 1, Duration.ofSeconds(1))) {
            await().until(() -> first.stats().granting());
        }
    }

    RedisSharedLimit limit(String url, int size, Duration expiry) {
        return closing(RedisSharedLimit.connect(url, name, size, expiry));
    }

    PoolBuilder<Object> builder(RedisSharedLimit limit) {
        return Pool.builder(items)
                .limit(limit)
                .leaseTimeout(Duration.ofSeconds(40))
                .closeTimeout(Duration.ofMillis(1));
    }

    Pool<Object> pool(RedisSharedLimit limit) {
        return closing(builder(limit).build());
    }

    List<Lease<Object>> hold(Pool<Object> pool, int count) {
        return Stream.generate(() -> closing(pool.lease())).limit(count).toList();
    }

    /** Collects what is logged about this test's limit. */
    List<String> log() {
        List<String> lines = new CopyOnWriteArrayList<>();
        Handler handler = new Handler() {
            @Override
            public void publish(LogRecord record) {
                if (record.getMessage().contains(name)) {
                    lines.add(record.getLevel() + " " + record.getMessage());
                }
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        LOGGER.addHandler(handler);
        toClose.push(() -> LOGGER.removeHandler(handler));
        return lines;
    }
}
