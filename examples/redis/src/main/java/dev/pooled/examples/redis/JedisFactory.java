package dev.pooled.examples.redis;

import dev.pooled.ItemFactory;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import java.io.IOException;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.exceptions.JedisDataException;

/** Makes the connections of {@code CacheJedisPool}. */
@Pooled(name = "Cache", min = 2, max = 8, leaseTimeout = "5s")
public final class JedisFactory implements ItemFactory<Jedis>, PreparationStrategy<Jedis> {
    private final HostAndPort server;
    private final JedisClientConfig config;

    /** The config holds the credentials, the TLS settings and the socket timeouts, which are 2 s by default. */
    public JedisFactory(HostAndPort server, JedisClientConfig config) {
        this.server = server;
        this.config = config;
    }

    @Override
    public Jedis create() {
        return new Jedis(server, config);
    }

    /** A dead connection is replaced, not reconnected: Jedis logs in only when it is constructed. */
    @Override
    public boolean isReady(Jedis jedis) {
        return jedis.isConnected() && !jedis.isBroken() && "PONG".equals(jedis.ping());
    }

    /** Ends a MULTI, WATCH or pipeline that the holder left open, and undoes a SELECT. */
    @Override
    public void reset(Jedis jedis) {
        jedis.resetState();
        if (jedis.getDB() != config.getDatabase()) {
            jedis.select(config.getDatabase());
        }
    }

    /** Closes the socket without flushing it, which on a silent connection could hang as well. */
    @Override
    public void abort(Jedis jedis) throws IOException {
        jedis.getConnection().forceDisconnect();
    }

    /** An error reply, such as WRONGTYPE, is a whole reply: the connection is still in step. */
    @Override
    public boolean isReusableAfter(Throwable failure) {
        return failure instanceof JedisDataException;
    }
}
