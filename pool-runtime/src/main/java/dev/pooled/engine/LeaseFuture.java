package dev.pooled.engine;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The future of a queued lease. It tells the pool before anyone else completes it, as {@code orTimeout} does too. */
final class LeaseFuture<R> extends CompletableFuture<R> {
    // Dropped when done, so that a future that the user keeps does not keep the pool. Racy reads are harmless.
    private @Nullable FutureWaiter<?, R> waiter;

    LeaseFuture(FutureWaiter<?, R> waiter) {
        this.waiter = waiter;
    }

    /** Returns whether the future now holds this very value; only {@code completeAsync} and obtrusion can prevent it. */
    boolean succeed(R value) {
        boolean completed = super.complete(value) || (!isCompletedExceptionally() && join() == value);
        waiter = null;
        return completed;
    }

    void fail(Throwable failure) {
        super.completeExceptionally(failure);
        waiter = null;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        abandon();
        return super.cancel(mayInterruptIfRunning);
    }

    @Override
    public boolean complete(@Nullable R value) {
        abandon();
        return super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        Objects.requireNonNull(failure);
        abandon();
        return super.completeExceptionally(failure);
    }

    private void abandon() {
        FutureWaiter<?, R> pending = waiter;
        if (pending != null && !isDone()) {
            pending.abandon();
            waiter = null;
        }
    }
}
