package dev.pooled.internal;

import java.util.Optional;

/** The figures behind a {@code PoolStats}, which documents them. */
public record Counts(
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
        Optional<Throwable> creationFailure,
        long oldestLeaseNanos,
        boolean exhausted) {}
