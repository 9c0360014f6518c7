package dev.pooled.engine;

import dev.pooled.ItemCreationException;
import dev.pooled.ItemPreparationException;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.PoolClosedException;
import dev.pooled.PoolException;
import dev.pooled.PoolStats;
import dev.pooled.TooManyWaitersException;
import dev.pooled.option.OptionText;
import java.util.Optional;
import java.util.function.LongFunction;

/** What the pool says about itself: its stats, and the text of its failures. No item or factory is ever printed. */
final class Reports {
    final Refusal closed;
    final Refusal tooManyWaiters;

    private final PoolEngine<?> pool;

    Reports(PoolEngine<?> pool, String id, int maxWaiters) {
        this.pool = pool;
        this.closed = () -> new PoolClosedException(id + ": the pool is closed");
        this.tooManyWaiters = () -> new TooManyWaitersException(
                id + ": no item is free, and maxWaiters (" + maxWaiters + ") callers are waiting already");
    }

    PoolException noTimer() {
        return new PoolException(pool.id() + ": cannot wait for an item, because the JVM cannot start a thread");
    }

    Refusal refusal(CreationFailure failure) {
        return () -> failure.inPreparation()
                ? new ItemPreparationException(
                        pool.id() + ": a new item could not be made ready: " + describe(failure.cause()),
                        failure.cause())
                : new ItemCreationException(
                        pool.id() + ": could not create an item: " + describe(failure.cause()), failure.cause());
    }

    private static String describe(Throwable cause) {
        try {
            return OptionText.quote(cause.toString());
        } catch (Throwable unprintable) {
            return cause.getClass().getName();
        }
    }

    /** Takes the lock. */
    PoolStats stats() {
        pool.lock.lock();
        try {
            return stats(pool.time.now());
        } finally {
            pool.lock.unlock();
        }
    }

    private PoolStats stats(long now) {
        int idle = 0;
        int leased = 0;
        long leases = -pool.slots.undelivered.get();
        for (Slot<?> slot : pool.slots.all()) {
            long word = slot.word();
            idle += Slot.isIdle(word) ? 1 : 0;
            leased += Slot.isLeased(word) ? 1 : 0;
            leases += Slot.stamp(word);
        }
        return new PoolStats(
                pool.slots.size(),
                idle,
                leased,
                pool.waiters.size(),
                pool.hooks.count(Role.OVERDUE),
                leases,
                pool.provisioner.created(),
                pool.provisioner.destroyed(),
                pool.events.leaseExceptions.get(),
                pool.events.preparationExceptions.get(),
                pool.events.suspectedLeaks.get(),
                Optional.ofNullable(pool.provisioner.currentFailure(now)).map(CreationFailure::cause));
    }

    /**
     * Looks at the pool once, for all who time out now. Needs the lock.
     *
     * @return the refusal for a caller who has waited since a given time
     */
    LongFunction<Refusal> timeouts(long now, String goal) {
        PoolStats stats = stats(now);
        String state = describe(stats, now);
        Throwable cause = stats.creationFailure().orElse(null);
        return since -> () -> new LeaseTimeoutException(
                pool.id() + ": timed out after " + Time.text(now - since) + " waiting for " + goal + state
                        + (cause == null ? "" : "; new items fail with " + describe(cause)),
                cause);
    }

    private String describe(PoolStats stats, long now) {
        int max = pool.provisioner.max();
        String text = (stats.leased() >= max ? "; the pool is exhausted" : "") + " (leased=" + stats.leased()
                + ", available=" + stats.available() + ", waiting=" + stats.queued() + ", creating="
                + pool.provisioner.creating() + ", checking=" + pool.provisioner.checking() + ", destroying="
                + pool.hooks.count(Role.DESTROYING) + ", overdue=" + stats.overdueHooks() + ", max=" + max + ")";
        if (stats.leased() > 0) {
            text += "; the oldest lease has been out for at least " + Time.text(pool.upkeep.oldestLease(now))
                    + (pool.rules.leakThreshold == Time.NEVER ? " (leakThreshold shows who took it)" : "");
        }
        Hook<?> longest = pool.hooks.longestRunning();
        if (longest != null) {
            text += "; a call of " + longest.step + " has been running for " + Time.text(now - longest.stepSince);
        }
        return text;
    }
}
