package dev.pooled.engine;

import org.jspecify.annotations.Nullable;

/** The future of a {@code callAsync} that had to wait. */
public final class CallResult<R extends @Nullable Object> extends WatchedFuture<R> {
    /** Dropped when done, so that a future that the user keeps does not keep the pool. Races are harmless. */
    private @Nullable FutureWaiter<?> waiter;

    CallResult(FutureWaiter<?> waiter) {
        this.waiter = waiter;
    }

    @Override
    void beforeOthersComplete() {
        FutureWaiter<?> pending = waiter;
        if (pending != null) {
            pending.abandon();
            waiter = null;
        }
    }
}
