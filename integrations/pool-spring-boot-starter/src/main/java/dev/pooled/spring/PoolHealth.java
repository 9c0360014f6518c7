package dev.pooled.spring;

import dev.pooled.Pool;
import dev.pooled.PoolStats;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The health of all pools, in terms that both generations of Boot's health types accept. */
record PoolHealth(String status, Map<String, Object> details) {
    /** Reads the stats and never leases, so a probe neither waits behind callers nor takes an item from them. */
    static PoolHealth of(List<Pool<?>> pools) {
        boolean allUp = true;
        Map<String, Object> details = new LinkedHashMap<>();
        for (Pool<?> pool : pools) {
            PoolStats stats = pool.stats();
            // A caller who chose a short timeout says nothing about health, but holders who keep every item do.
            boolean stalled = stats.exhausted()
                    && stats.oldestLease()
                                    .compareTo(pool.options().leaseTimeout().dividedBy(2))
                            >= 0;
            boolean up = !pool.isClosed()
                    && !stalled
                    && (stats.allocated() > 0 || stats.creationFailure().isEmpty());
            allUp &= up;

            Map<String, Object> detail = new LinkedHashMap<>();
            detail.put("status", status(up));
            detail.put("allocated", stats.allocated());
            detail.put("leased", stats.leased());
            detail.put("queued", stats.queued());
            detail.put("max", pool.options().max());
            stats.creationFailure().ifPresent(failure -> detail.put("creationFailure", failure.toString()));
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

    private static String status(boolean up) {
        return up ? "UP" : "DOWN";
    }
}
