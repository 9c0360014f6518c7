package dev.pooled.examples.lettuce;

import static dev.pooled.reactor.ReactorPools.withItem;

import io.lettuce.core.KeyValue;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.reactive.RedisReactiveCommands;
import reactor.core.publisher.Mono;

/** A Redis list of messages. BLPOP occupies its connection, so readers cannot share one. */
public final class Inbox {
    private final StatefulRedisConnectionPool pool;
    private final String key;

    /** Uses the given pool, which the caller closes. */
    public Inbox(StatefulRedisConnectionPool pool, String key) {
        this.pool = pool;
        this.key = key;
    }

    /** Adds a message, and emits the length of the list. */
    public Mono<Long> send(String message) {
        return withItem(pool, redis -> reactive(redis).rpush(key, message));
    }

    /**
     * Waits for a message. Cancelling closes the connection, which is the only way for it to withdraw a BLPOP. A message
     * that Redis has sent just then is lost, so use BLMOVE where every one counts.
     */
    public Mono<String> receive() {
        return withItem(pool, redis -> reactive(redis).blpop(0, key)).map(KeyValue::getValue);
    }

    static RedisReactiveCommands<String, String> reactive(StatefulRedisConnection<String, String> redis) {
        return redis.commands(RedisReactiveCommands.factory());
    }
}
