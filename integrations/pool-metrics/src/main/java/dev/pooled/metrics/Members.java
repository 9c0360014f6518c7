package dev.pooled.metrics;

import dev.pooled.ManagedPool;
import dev.pooled.PoolOptions;
import dev.pooled.PoolStats;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * The pools behind one set of meters: the open ones, and closed ones that still have items. A pool that leaves is let
 * go, and its totals stay, so that no counter ever falls.
 *
 * <p>It never calls a back end, so a back end may read it under any lock.
 */
final class Members {
    /** Each pool, with how much of its totals has been counted. */
    private final IdentityHashMap<ManagedPool, Counted> pools = new IdentityHashMap<>();

    private PoolOptions lastToLeave = PoolOptions.defaults();
    private long created;
    private long leaks;

    private record Counted(long created, long leaks) {}

    synchronized boolean contains(ManagedPool pool) {
        return pools.containsKey(pool);
    }

    synchronized boolean hasOpen() {
        return pools.keySet().stream().anyMatch(pool -> !pool.isClosed());
    }

    synchronized boolean isEmpty() {
        return pools.isEmpty();
    }

    synchronized void add(ManagedPool pool) {
        pools.put(pool, new Counted(0, 0));
    }

    synchronized void remove(ManagedPool pool) {
        if (contains(pool)) {
            var unused = count(pool);
            pools.remove(pool);
            lastToLeave = pool.options();
        }
    }

    synchronized void removeClosed() {
        List.copyOf(pools.keySet()).stream().filter(ManagedPool::isClosed).forEach(this::remove);
    }

    synchronized Reading read() {
        List<PoolStats> stats =
                List.copyOf(pools.keySet()).stream().map(this::count).toList();
        return new Reading(stats, this::options, created, leaks);
    }

    /** A closed pool's bounds are reported only until it has a successor. */
    private synchronized List<PoolOptions> options() {
        List<PoolOptions> open = new ArrayList<>();
        PoolOptions closed = lastToLeave;
        for (ManagedPool pool : pools.keySet()) {
            if (pool.isClosed()) {
                closed = pool.options();
            } else {
                open.add(pool.options());
            }
        }
        return open.isEmpty() ? List.of(closed) : open;
    }

    private PoolStats count(ManagedPool pool) {
        PoolStats stats = pool.stats();
        Counted before = pools.getOrDefault(pool, new Counted(0, 0));
        Counted now = new Counted(
                Math.max(before.created, stats.totalCreated()), Math.max(before.leaks, stats.suspectedLeaks()));
        pools.put(pool, now);
        created += now.created - before.created;
        leaks += now.leaks - before.leaks;
        return stats;
    }
}
