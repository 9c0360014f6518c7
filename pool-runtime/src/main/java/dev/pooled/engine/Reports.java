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
import org.jspecify.annotations.Nullable;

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
        Slots.Census census = pool.slots.census();
        return new PoolStats(
                pool.slots.size(),
                census.idle(),
                census.leased(),
                pool.waiters.size(),
                pool.hooks.count(Role.OVERDUE),
                census.leases(),
                pool.provisioner.created(),
                pool.provisioner.destroyed(),
                pool.events.leaseExceptions.get(),
                pool.events.preparationExceptions.get(),
                pool.events.suspectedLeaks.get(),
                Optional.ofNullable(pool.provisioner.currentFailure(now)).map(CreationFailure::cause));
    }

    /** Needs the lock. */
    Snapshot snapshot(long now) {
        Hook<?> longest = pool.hooks.longestRunning();
        return new Snapshot(
                pool.id(),
                now,
                stats(now),
                pool.provisioner.max(),
                pool.provisioner.creating(),
                pool.provisioner.checking(),
                pool.hooks.count(Role.DESTROYING),
                pool.upkeep.oldestLease(now),
                longest == null ? null : longest.step,
                longest == null ? 0 : Math.max(0, now - longest.stepSince));
    }

    /** The pool at the moment of a timeout. One serves all who time out together. */
    record Snapshot(
            String id,
            long now,
            PoolStats stats,
            int max,
            int creating,
            int checking,
            int destroying,
            long oldestLease,
            @Nullable String longestStep,
            long longestStepTime) {

        Refusal timeoutOf(Waiter<?> waiter) {
            return timeout("an item", waiter.since);
        }

        Refusal timeout(String goal, long since) {
            return () -> new LeaseTimeoutException(
                    story(goal, now - since), stats.creationFailure().orElse(null));
        }

        private String story(String goal, long waited) {
            StringBuilder text = new StringBuilder(id)
                    .append(": timed out after ")
                    .append(Time.text(waited))
                    .append(" waiting for ")
                    .append(goal)
                    .append(stats.leased() >= max ? "; the pool is exhausted (" : " (")
                    .append("leased=" + stats.leased() + ", available=" + stats.available())
                    .append(", waiting=" + stats.queued() + ", creating=" + creating + ", checking=" + checking)
                    .append(", destroying=" + destroying + ", overdue=" + stats.overdueHooks() + ", max=" + max)
                    .append(")");
            if (stats.leased() > 0) {
                text.append("; the oldest lease has been out for at least ").append(Time.text(oldestLease));
            }
            if (longestStep != null) {
                text.append("; a call of " + longestStep + " has been running for " + Time.text(longestStepTime));
            }
            stats.creationFailure()
                    .ifPresent(cause -> text.append("; new items fail with ").append(describe(cause)));
            return text.toString();
        }
    }
}
