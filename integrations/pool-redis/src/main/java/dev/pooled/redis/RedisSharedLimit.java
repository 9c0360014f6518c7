package dev.pooled.redis;

import dev.pooled.SharedLimit;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import java.time.Duration;
import java.util.Objects;

/**
 * One limit on the items of pools in many processes, kept in Redis. Processes that give the same name share it.
 *
 * <p>A lease of an existing item never talks to Redis. While Redis cannot be reached, pools keep the places they have and
 * get no more. The limit can be exceeded in one case: a process that is alive, but that Redis has not heard from for the
 * expiry, loses its places to others while it still has its items. It retires them when it reaches Redis again.
 *
 * <p>{@code connect} returns at once and connects in the background. If that fails, a pool with {@code failFast} does not
 * start, and any other gets its places once Redis can be reached.
 *
 * <p>A limit has one thread and two connections, and reports at least five times within the expiry. No message shows a
 * password. A TLS certificate must be in the JVM's trust store and name the host. With Sentinel, the URL's password is
 * the master's.
 *
 * <p>A Redis that has started, failed over or lost keys grants nothing for one expiry, and a pool with
 * {@code failFast} waits that long to start. So does the first use of a name on a Redis that was once a replica. To
 * move to another server, promote a replica.
 */
public final class RedisSharedLimit implements SharedLimit, AutoCloseable {
    /** How long after its last report a process loses its places, unless {@code connect} is given another time. */
    public static final Duration DEFAULT_EXPIRY = Duration.ofSeconds(15);

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);

    private final Settings settings;
    private final Reporter reporter;
    private final Thread thread;

    /**
     * A snapshot. The figures for all processes are as Redis last gave them, at most a fifth of the expiry ago while it can
     * be reached.
     *
     * @param size the lowest size that any process has
     * @param held the places that this process's pools have
     * @param heldByAll the places that are in use by all processes
     * @param waitedFor further places that callers in this process wait for
     * @param waitedForByAll further places that callers in all processes wait for
     * @param granting whether Redis can be reached, and is not waiting for members to report
     */
    public record Stats(int size, int held, int heldByAll, int waitedFor, int waitedForByAll, boolean granting) {}

    private RedisSharedLimit(RedisClient client, String redis, Settings settings, Runnable afterClose) {
        this.settings = settings;
        this.reporter = new Reporter(client, settings, new Status(settings, redis));
        Runnable work = () -> {
            reporter.run();
            afterClose.run();
        };
        this.thread = new Thread(null, work, "pooled-redis-limit", 0, false);
        thread.setDaemon(true);
        thread.start();
    }

    /**
     * Joins the limit with this name, on the Redis at a URL such as {@code redis://:password@host:6379/0}, {@code
     * rediss://host} for TLS, or {@code redis-sentinel://one:26379,two:26379#master}.
     *
     * @throws IllegalArgumentException if the URL is malformed, the name is blank or the size is not positive
     */
    public static RedisSharedLimit connect(String url, String name, int size) {
        return connect(url, name, size, DEFAULT_EXPIRY);
    }

    /** As {@link #connect(String, String, int)}, with the time after which a silent process loses its places. */
    public static RedisSharedLimit connect(String url, String name, int size, Duration expiry) {
        Settings settings = new Settings(name, size, expiry);
        RedisUrl address = RedisUrl.parse(url);
        RedisURI uri = address.uri();
        if (uri.getTimeout().equals(RedisURI.DEFAULT_TIMEOUT_DURATION)) {
            uri.setTimeout(CONNECT_TIMEOUT);
            uri.getSentinels().forEach(sentinel -> sentinel.setTimeout(CONNECT_TIMEOUT));
        }
        RedisClient client = RedisClient.create(uri);
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .socketOptions(
                        SocketOptions.builder().connectTimeout(CONNECT_TIMEOUT).build())
                .build());
        return new RedisSharedLimit(client, "Redis at " + address.hosts(), settings, client::shutdown);
    }

    /**
     * Joins the limit through your own client, which must have been created with a URI. The limit opens two connections of
     * its own, and never shuts the client down.
     */
    public static RedisSharedLimit connect(RedisClient client, String name, int size) {
        return connect(client, name, size, DEFAULT_EXPIRY);
    }

    /** As {@link #connect(RedisClient, String, int)}, with the time after which a silent process loses its places. */
    public static RedisSharedLimit connect(RedisClient client, String name, int size, Duration expiry) {
        return new RedisSharedLimit(
                Objects.requireNonNull(client, "client"), "Redis", new Settings(name, size, expiry), () -> {});
    }

    /** Returns the name that the processes share. */
    public String name() {
        return settings.name();
    }

    /** Takes a snapshot, without talking to Redis. */
    public Stats stats() {
        return reporter.stats();
    }

    @Override
    public Account open(Member member) {
        return reporter.open(Objects.requireNonNull(member, "member"));
    }

    /**
     * Leaves the limit, and waits up to 5 seconds for Redis to hear of it. Close the pools first. One that is still open
     * gets no more places and gives up its items, each of which keeps its place until it is destroyed.
     */
    @Override
    public void close() {
        reporter.close();
        try {
            thread.join(settings.commandTimeout().toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public String toString() {
        return settings.subject() + " of " + settings.size() + " in Redis";
    }
}
