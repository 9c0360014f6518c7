package dev.pooled.examples.lettuce;

import dev.pooled.AsyncItemFactory;
import dev.pooled.AsyncPreparationStrategy;
import dev.pooled.annotation.Pooled;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import java.util.concurrent.CompletionStage;

/** Makes the connections of {@code StatefulRedisConnectionPool}. No thread waits for any of its methods. */
@Pooled(max = 8, leaseTimeout = "5s", reusableAfter = RedisCommandExecutionException.class)
public final class LettuceFactory
        implements AsyncItemFactory<StatefulRedisConnection<String, String>>,
                AsyncPreparationStrategy<StatefulRedisConnection<String, String>>,
                AutoCloseable {
    private final RedisClient client = RedisClient.create();
    private final RedisURI server;

    /** Close the factory after its pool. */
    public LettuceFactory(RedisURI server) {
        this.server = server;
        // The pool replaces a dead connection. Reconnecting would send its last holder's commands again.
        client.setOptions(ClientOptions.builder().autoReconnect(false).build());
    }

    @Override
    public CompletionStage<StatefulRedisConnection<String, String>> createAsync() {
        return client.connectAsync(StringCodec.UTF8, server);
    }

    @Override
    public CompletionStage<Boolean> isReadyAsync(StatefulRedisConnection<String, String> redis) {
        return redis.async().ping().thenApply("PONG"::equals);
    }

    /** Ends a MULTI or a WATCH that the holder left open. */
    @Override
    public CompletionStage<?> resetAsync(StatefulRedisConnection<String, String> redis) {
        return redis.isMulti() ? redis.async().discard() : redis.async().unwatch();
    }

    @Override
    public CompletionStage<?> destroyAsync(StatefulRedisConnection<String, String> redis) {
        return redis.closeAsync();
    }

    /** Closing ends the commands that a silent server has not answered. */
    @Override
    public void abort(StatefulRedisConnection<String, String> redis) {
        var unused = redis.closeAsync();
    }

    @Override
    public void close() {
        client.close();
    }
}
