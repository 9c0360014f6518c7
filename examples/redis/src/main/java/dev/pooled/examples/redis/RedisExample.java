package dev.pooled.examples.redis;

import java.util.UUID;
import java.util.stream.IntStream;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;

/** Counts visitors in a Redis that needs no password, under one new key that it deletes afterwards. */
public final class RedisExample {
    private static final int VISITS = 5_000;
    private static final int PEOPLE = 1_000;

    private RedisExample() {}

    /** Runs the example against the server given as {@code host:port}. */
    public static void main(String[] args) {
        if (args.length != 1 || !args[0].matches("[^/]+:\\d{1,5}")) {
            System.err.println("Give the Redis server as host:port, such as -Dexec.args=localhost:6379");
            System.exit(2);
        }
        System.out.println(run(HostAndPort.from(args[0])));
    }

    static String run(HostAndPort server) {
        var factory =
                new JedisFactory(server, DefaultJedisClientConfig.builder().build());
        try (var pool = new CacheJedisPool(factory)) {
            var visitors = new Visitors(pool);
            String page = UUID.randomUUID().toString();
            IntStream.range(0, VISITS).parallel().forEach(visit -> visitors.add(page, "person-" + visit % PEOPLE));
            long distinct = visitors.count(page);
            visitors.forget(page);
            return VISITS + " visits by " + distinct + " people over "
                    + pool.stats().totalCreated() + " connections";
        }
    }
}
