package dev.pooled;

import java.util.Optional;

/**
 * A pool at one moment. The counts always add up, and are exact when the pool is at rest.
 *
 * @param allocated items in the pool: available, leased, or being checked
 * @param available idle items
 * @param leased items with a holder
 * @param queued callers waiting for an item, whether for a holder, a creation or a check
 * @param overdueHooks calls of {@code create}, {@code isReady}, {@code prepare} or {@code destroy} that are still
 *     running after their timeout; each keeps its place under {@code max}
 * @param totalLeases leases granted
 * @param totalCreated items created
 * @param totalDestroyed items destroyed
 * @param leaseExceptions lease calls that failed, cancellations aside
 * @param preparationExceptions checks and preparations that threw or timed out
 * @param suspectedLeaks leases that were held past {@code leakThreshold}
 * @param creationFailure why the latest attempt to make an item failed; empty after a success, or once the pool has had
 *     no reason to try for 30 seconds
 */
public record PoolStats(
        int allocated,
        int available,
        int leased,
        int queued,
        int overdueHooks,
        long totalLeases,
        long totalCreated,
        long totalDestroyed,
        long leaseExceptions,
        long preparationExceptions,
        long suspectedLeaks,
        Optional<Throwable> creationFailure) {

    /** Returns leased over allocated, or 0 for an empty pool. */
    public double utilization() {
        return allocated == 0 ? 0 : (double) leased / allocated;
    }
}
