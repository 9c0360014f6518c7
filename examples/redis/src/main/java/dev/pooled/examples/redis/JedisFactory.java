package dev.pooled.examples.redis;

import dev.pooled.ItemFactory;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import java.io.IOException;
import java.util.List;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.Response;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.SafeEncoder;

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

    /**
     * A dead connection is replaced, not reconnected: Jedis logs in only when it is constructed. So is one to a primary
     * that a failover has demoted, which still answers PING.
     */
    @Override
    public boolean isReady(Jedis jedis) {
        if (!jedis.isConnected() || jedis.isBroken()) {
            return false;
        }
        Pipeline both = jedis.pipelined();
        Response<Object> ping = both.sendCommand(new CommandArguments(Command.PING));
        Response<Object> role = both.sendCommand(new CommandArguments(Command.ROLE));
        both.sync();
        if (!"master".equals(SafeEncoder.encodeObject(((List<?>) role.get()).get(0)))) {
            throw new IllegalStateException(server + " is not a primary");
        }
        return "PONG".equals(SafeEncoder.encodeObject(ping.get())); // fails while the server is loading its data
    }

    /** Ends a MULTI, WATCH or pipeline that the holder left open, and undoes a SELECT. */
    @Override
    public void reset(Jedis jedis) {
        jedis.resetState();
        // Every time, since getDB() misses a SELECT in a pipeline, a transaction or a raw command.
        String reply = jedis.select(config.getDatabase());
        if (!"OK".equals(reply)) {
            throw new IllegalStateException("The holder left a command unfinished: SELECT got the reply " + reply);
        }
    }

    /** Closes the socket without flushing it, which on a silent connection could hang as well. */
    @Override
    public void abort(Jedis jedis) throws IOException {
        jedis.getConnection().forceDisconnect();
    }

    /**
     * An error reply, such as WRONGTYPE, is a whole reply: the connection is still in step. But READONLY says that it
     * leads to a replica, and only a new connection can reach the new primary.
     */
    @Override
    public boolean isReusableAfter(Throwable failure) {
        return failure instanceof JedisDataException
                && !String.valueOf(failure.getMessage()).contains("READONLY");
    }
}
