package dev.pooled.redis;

import dev.pooled.SharedLimit;
import dev.pooled.arbiter.Member;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One limit on the items of pools in many processes, kept in Redis. Processes that give the same name share it.
 *
 * <p>A lease of an existing item never talks to Redis. While Redis cannot be reached, pools keep the places they have
 * and get no more. The limit can be exceeded chiefly in one case: a process that is alive, but that Redis has not heard
 * from for the expiry, loses its places to others while it still has its items. It retires them when it reaches Redis
 * again. The other cases are rarer:
 *
 * <ul>
 *   <li>Processes talk to different masters. With Sentinel, set {@code min-replicas-to-write}. On a Cluster, keep
 *       {@code cluster-node-timeout} well below the expiry.
 *   <li>A proxy keeps connections open through a failover that loses writes, and {@code INFO} does not show a new
 *       {@code run_id}. Allow {@code INFO}, which the limit never runs inside a script.
 *   <li>Redis loses all of a limit's keys while no process is connected, and a new process reports first. It takes the
 *       name for unused, and waits only until Redis has been up for one expiry. Do not flush the keys, and use
 *       {@code maxmemory-policy noeviction}.
 *   <li>A full heap ends a thread of your own Lettuce client, which cuts the process off for good. Connect by URL,
 *       since the limit then replaces its client.
 *   <li>A process of release 0.2 has just started, and is the first to report after an outage longer than the expiry.
 * </ul>
 *
 * <p>{@code connect} returns at once and connects in the background. If that fails, a pool with {@code failFast} does not
 * start, and any other gets its places once Redis can be reached.
 *
 * <p>A limit has one thread and two connections, and reports at least five times within the expiry. No message shows a
 * password. A TLS certificate must be in the JVM's trust store and name the host.
 *
 * <p>A Redis that has started, failed over or lost keys grants nothing for one expiry, and a pool with
 * {@code failFast} waits that long to start. The same holds after a Cluster has moved the limit's slot, and for the first
 * use of a name on a Cluster or on a former replica. To move to another server, promote a replica.
 */
public final class RedisSharedLimit implements SharedLimit, AutoCloseable {
    /** How long after its last report a process loses its places, unless {@code connect} is given another time. */
    public static final Duration DEFAULT_EXPIRY = Duration.ofSeconds(15);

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

    private RedisSharedLimit(Supplier<Route> routes, String redis, Settings settings) {
        this.settings = settings;
        this.reporter = new Reporter(routes, settings, new Status(settings, redis));
        this.thread = Background.thread("pooled-redis-limit", reporter);
        thread.start();
    }

    /**
     * Joins the limit with this name, on the Redis at a URL such as {@code redis://:password@host:6379/0}, {@code
     * rediss://host} for TLS, or {@code redis-sentinel://one:26379,two:26379#master}. For a Cluster, name one
     * or more of its nodes, as in {@code redis://one:6379,two:6379}.
     *
     * <p>A Sentinel that asks for a password is given the master's, unless the URL has the parameter {@code
     * sentinelPassword}, and perhaps {@code sentinelUsername}.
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
        return new RedisSharedLimit(
                () -> new Nodes(new Clients(null), address::uris, settings), "Redis at " + address.hosts(), settings);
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
        Objects.requireNonNull(client, "client");
        Route route = () -> new Connection(client.connect(), client::connectPubSub);
        return new RedisSharedLimit(() -> route, "Redis", new Settings(name, size, expiry));
    }

    /**
     * Joins the limit on a Cluster, with the nodes, credentials, options and threads of your own client. The limit opens two
     * connections of its own, and never shuts the client down.
     */
    public static RedisSharedLimit connect(RedisClusterClient client, String name, int size) {
        return connect(client, name, size, DEFAULT_EXPIRY);
    }

    /** As {@link #connect(RedisClusterClient, String, int)}, with the time after which a silent process loses its places. */
    public static RedisSharedLimit connect(RedisClusterClient client, String name, int size, Duration expiry) {
        Objects.requireNonNull(client, "client");
        Settings settings = new Settings(name, size, expiry);
        return new RedisSharedLimit(
                () -> new Nodes(
                        new Clients(client),
                        () -> client.getPartitions().stream()
                                .map(RedisClusterNode::getUri)
                                .toList(),
                        settings),
                "Redis",
                settings);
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
     * Disconnects from Redis whenever no pool holds or wants a place, as a checkpoint of the process needs. Until {@link
     * #resume}, a pool that needs a place connects again for as long as it has one.
     *
     * @return completes once the limit has disconnected, and is cancelled if it resumes before that
     */
    public CompletableFuture<@Nullable Void> suspend() {
        return reporter.suspend();
    }

    /** Ends {@link #suspend}, and connects in the background. */
    public void resume() {
        reporter.resume();
    }

    /**
     * Leaves the limit, and waits up to 5 seconds for Redis to hear of it. Close the pools first. One that is still open
     * gets no more places and gives up its items, each of which keeps its place until it is destroyed. A lease
     * that needs a place fails at once with a {@link dev.pooled.PoolClosedException}.
     */
    @Override
    public void close() {
        reporter.close();
        try {
            thread.join(Settings.PATIENCE.toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public String toString() {
        return settings.subject() + " of " + settings.size() + " in Redis";
    }
}
