package dev.pooled.examples.lettuce;

import dev.pooled.AsyncItemFactory;
import dev.pooled.AsyncPreparationStrategy;
import dev.pooled.annotation.Pooled;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisReadOnlyException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import java.util.concurrent.CompletionStage;

/** Makes the connections of {@code StatefulRedisConnectionPool}. No thread waits for any of its methods. */
@Pooled(max = 8, leaseTimeout = "5s")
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
        return redis.async().ping().thenCombine(requirePrimary(redis), (pong, unused) -> "PONG".equals(pong));
    }

    /** A primary that a failover has demoted still answers PING. Only a new connection can reach its successor. */
    private CompletionStage<Void> requirePrimary(StatefulRedisConnection<String, String> redis) {
        return redis.async().role().thenAccept(role -> {
            if (!"master".equals(role.get(0))) {
                throw new IllegalStateException(server + " is not a primary");
            }
        });
    }

    /** Ends a MULTI or a WATCH that the holder left open, and undoes a SELECT. */
    @Override
    public CompletionStage<?> resetAsync(StatefulRedisConnection<String, String> redis) {
        var ended = redis.isMulti() ? redis.async().discard() : redis.async().unwatch();
        return ended.thenCombine(redis.async().select(server.getDatabase()), (first, second) -> second);
    }

    /** An error reply leaves the connection in step, but READONLY says that it leads to a replica. */
    @Override
    public boolean isReusableAfter(Throwable failure) {
        return failure instanceof RedisCommandExecutionException && !(failure instanceof RedisReadOnlyException);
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
