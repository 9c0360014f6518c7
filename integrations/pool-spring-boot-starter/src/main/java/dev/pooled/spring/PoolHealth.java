package dev.pooled.spring;

import dev.pooled.KeyedPool;
import dev.pooled.ManagedPool;
import dev.pooled.PoolStats;
import dev.pooled.support.Hosting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The health of all pools, in terms that both generations of Boot's health types accept. */
record PoolHealth(String status, Map<String, Object> details) {
    /** Reads the stats and never leases, so a probe neither waits behind callers nor takes an item from them. */
    static PoolHealth of(List<ManagedPool> pools) {
        boolean allUp = true;
        Map<String, Object> details = new LinkedHashMap<>();
        for (ManagedPool pool : pools) {
            PoolStats stats = pool.stats();
            // A caller who chose a short timeout says nothing about health, but holders who keep every item do.
            boolean stalled = stats.exhausted()
                    && stats.oldestLease()
                                    .compareTo(pool.options().leaseTimeout().dividedBy(2))
                            >= 0;
            // A keyed pool's failure is that of one key, which says nothing about the others.
            boolean barren = !(pool instanceof KeyedPool)
                    && stats.allocated() == 0
                    && stats.creationFailure().isPresent();
            if (barren) {
                // An instance that is down gets no traffic, so no caller would ever find the backend repaired.
                Hosting.retryCreation(pool);
            }
            boolean up = !pool.isClosed() && !stalled && !barren;
            allUp &= up;

            Map<String, Object> detail = new LinkedHashMap<>();
            detail.put("status", status(up));
            detail.put("allocated", stats.allocated());
            detail.put("leased", stats.leased());
            detail.put("queued", stats.queued());
            detail.put("max", pool.options().max());
            stats.creationFailure().ifPresent(failure -> detail.put("creationFailure", describe(pool, failure)));
            if (stats.exhausted()) {
                detail.put("exhausted", true);
            }
            if (pool.isClosed()) {
                detail.put("closed", true);
            }
            details.put(pool.id(), detail);
        }
        return new PoolHealth(status(allUp), details);
    }

    /** The text of a keyed pool's failure may quote a key. */
    private static String describe(ManagedPool pool, Throwable failure) {
        return pool instanceof KeyedPool ? failure.getClass().getName() : failure.toString();
    }

    private static String status(boolean up) {
        return up ? "UP" : "DOWN";
    }
}
