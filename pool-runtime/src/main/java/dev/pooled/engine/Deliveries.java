package dev.pooled.engine;

import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Chooses the thread that completes a waiting future, and guards against whatever the user's executor does. */
final class Deliveries<T> {
    /**
     * Set only while a thread is inside the user's executor. If that runs a continuation which releases, the next
     * delivery queues here instead of nesting, so the stack stays flat.
     */
    private static final ThreadLocal<@Nullable ArrayDeque<FutureWaiter<?, ?>>> NESTED = new ThreadLocal<>();

    private final PoolEngine<T> pool;
    private final @Nullable Executor executor;

    /** Grants that the executor has not run yet, and may never. Guarded by the pool's lock. */
    private final ArrayDeque<FutureWaiter<T, ?>> entrusted = new ArrayDeque<>(0);

    Deliveries(PoolEngine<T> pool, @Nullable Executor executor) {
        this.pool = pool;
        this.executor = executor;
    }

    void deliver(FutureWaiter<T, ?> waiter, boolean mayUseExecutor) {
        if (executor == null || waiter.refusal != null) {
            pool.workers.deliveries.execute(waiter);
        } else if (mayUseExecutor) {
            deliverFlat(waiter);
        } else {
            pool.workers.deliveries.execute(() -> deliverFlat(waiter));
        }
    }

    private static void deliverFlat(FutureWaiter<?, ?> waiter) {
        ArrayDeque<FutureWaiter<?, ?>> nested = NESTED.get();
        if (nested != null) {
            nested.add(waiter);
            return;
        }
        nested = new ArrayDeque<>(2);
        NESTED.set(nested);
        try {
            for (FutureWaiter<?, ?> next = waiter; next != null; next = nested.poll()) {
                next.pool.deliveries.submit(next);
            }
        } finally {
            NESTED.set(null);
        }
    }

    private void submit(FutureWaiter<?, ?> waiter) {
        try {
            Objects.requireNonNull(executor).execute(waiter);
        } catch (Throwable rejected) {
            pool.workers.deliveries.execute(waiter);
            pool.events.warn("asyncExecutor refused a task, so a worker of the pool runs it", rejected);
        }
    }

    /** A continuation that is about to block may be waiting for an item that is held up behind it. */
    void beforeBlocking() {
        ArrayDeque<FutureWaiter<?, ?>> nested = executor == null ? null : NESTED.get();
        while (nested != null && !nested.isEmpty()) {
            nested.remove().perform(false);
        }
    }

    /** Called under the lock for each grant. */
    void watch(FutureWaiter<T, ?> waiter) {
        if (executor != null && waiter.deadline != Time.NEVER) {
            while (!entrusted.isEmpty() && entrusted.element().isDecided()) {
                entrusted.remove();
            }
            entrusted.add(waiter);
        }
    }

    /** Has the workers complete what the executor has not by the caller's deadline. Returns when to look again. */
    long rescue(long now) {
        long next = Time.NEVER;
        for (int left = entrusted.size(); left > 0; left--) {
            FutureWaiter<T, ?> waiter = entrusted.remove();
            if (waiter.isDecided()) {
                continue;
            }
            if (now >= waiter.deadline) {
                pool.lock.defer(Errand.of(() -> pool.workers.deliveries.execute(waiter)));
            } else {
                entrusted.add(waiter);
                next = Math.min(next, waiter.deadline);
            }
        }
        return next;
    }
}
