package dev.pooled.examples.lettuce;

import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.UUID;
import reactor.core.publisher.Mono;

/** Waits in vain for a message and then gets one, on a pool of one connection. Its one key is new, and ends empty. */
public final class LettuceExample {
    private LettuceExample() {}

    /** Runs the example against the server given as {@code redis://host:port}. */
    public static void main(String[] args) {
        if (args.length != 1) {
            System.err.println("Give the Redis server, such as -Dexec.args=redis://localhost:6379");
            System.exit(2);
        }
        System.out.println(run(RedisURI.create(args[0])));
    }

    static String run(RedisURI server) {
        try (var factory = new LettuceFactory(server);
                var pool = new StatefulRedisConnectionPool(
                        factory, builder -> builder.min(1).max(1))) {
            var inbox = new Inbox(pool, "pooled-example:inbox:" + UUID.randomUUID());
            Mono<String> first = inbox.receive().timeout(Duration.ofMillis(200), Mono.just("nothing"));
            Mono<String> second = inbox.send("hello").then(inbox.receive());
            return "Received " + first.block() + ", then " + second.block();
        }
    }
}
