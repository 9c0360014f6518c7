package dev.pooled.engine;

import dev.pooled.DestroyReason;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A hook that ends with an item fit to lend, or with one to destroy. It belongs to no caller. */
abstract sealed class ReadyingHook<T> extends Hook<T> permits Creation, Check {
    /** When a check has run this long, the pool stops counting on it alone. */
    private static final long SLOW_CHECK = Time.SECOND;

    /** When the last step returned. */
    long endedAt;

    ReadyingHook(PoolEngine<T> pool, Role role) {
        super(pool, role);
    }

    /** Called under the lock when the item is no longer wanted. */
    void abandon(DestroyReason reason) {
        fate = reason;
    }

    /** Called under the lock, when the hook is no longer counted. */
    abstract void conclude();

    /** Runs the user's code and reports to listeners, off the lock. */
    abstract void work();

    @Override
    final void perform(boolean mayUseExecutor) {
        pool.workers.suppliers.execute(this);
    }

    @Override
    public final void run() {
        try {
            work();
        } finally {
            pool.lock.lock();
            try {
                pool.hooks.finish(this);
                conclude();
                pool.dispatcher.settle();
            } finally {
                pool.lock.unlock(true);
            }
        }
    }

    /** Runs {@code isReady} and, if need be, {@code prepare}. Returns why the item is not ready, or null. */
    final @Nullable Throwable makeReady(T item, boolean foundNotReady) {
        long began = pool.time.now();
        if (!pool.hooks.beginStep(this, "isReady or prepare", began, SLOW_CHECK, pool.rules.preparationTimeout)) {
            return null;
        }
        boolean prepared = false;
        try {
            if (foundNotReady || !pool.preparation().isReady(item)) {
                // An interrupt may have been swallowed by isReady, and prepare would then run with no bound at all.
                if (!pool.hooks.isWanted(this)) {
                    return null;
                }
                pool.preparation().prepare(item);
                prepared = true;
            }
        } catch (Throwable failure) {
            forbidInterrupt();
            if (pool.hooks.endStep(this) && !(failure instanceof NotReadyException)) {
                pool.events.preparationFailed(failure);
            }
            return failure;
        } finally {
            forbidInterrupt();
            endedAt = pool.time.now();
        }
        pool.provisioner.recordCheckTime(endedAt - began);
        if (prepared && pool.hooks.endStep(this)) {
            pool.events.itemPrepared(endedAt - began);
        }
        return null;
    }

    /** Reports a check that overran; called under the lock. */
    final void reportOverrunCheck(TimeoutException timeout) {
        pool.events.later(() -> pool.events.preparationFailed(timeout));
    }
}
