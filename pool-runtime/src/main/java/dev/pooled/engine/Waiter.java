package dev.pooled.engine;

import org.jspecify.annotations.Nullable;

/** A caller in the queue. It gets one outcome, under the pool's lock, and is told of it by its errand. */
abstract sealed class Waiter<T> extends Errand permits ThreadWaiter, FutureWaiter {
    final PoolEngine<T> pool;
    final long since;
    final long deadline;
    final @Nullable Throwable trace;

    /** Leased, or reserved for a thread that runs the ready check itself. */
    volatile @Nullable Slot<T> granted;

    volatile @Nullable Refusal refusal;

    // The rest is guarded by the pool's lock.
    long ticket;

    @Nullable
    Waiter<T> ahead;

    @Nullable
    Waiter<T> behind;

    boolean queued;
    boolean indexed;

    /** False until the call that queues it returns. An outcome before that needs no errand: the caller looks. */
    boolean waiting;

    Waiter(PoolEngine<T> pool, long since, long deadline) {
        this.pool = pool;
        this.since = since;
        this.deadline = deadline;
        this.trace = pool.lender.traceCaller();
    }

    /** False for {@code tryLease}, which waits only for creations and checks. */
    abstract boolean waitsForHolders();

    final boolean hasOutcome() {
        return granted != null || refusal != null;
    }
}
