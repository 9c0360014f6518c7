package dev.pooled.engine.core;

import dev.pooled.engine.event.Holders;
import dev.pooled.engine.exec.Time;
import org.jspecify.annotations.Nullable;

/** A caller in the queue. It gets a grant or a refusal, under the pool's lock, and is told of it afterwards. */
public abstract class Waiter<T> extends Deferred implements Comparable<Waiter<T>> {
    public final long since;
    public final long deadline;

    /** The caller's stack, if leaks are tracked. */
    final @Nullable Throwable trace;

    /** False for {@code tryLease}, which waits only for creations and checks. */
    final boolean waitsForHolders;

    public volatile @Nullable Grant<T> grant;
    public volatile @Nullable Refusal refusal;

    /**
     * Set by a caller whom an error has thrown out of the wait, who then drops the turn of any grant that they see. The
     * pool writes the grant and then reads this, so one of the two drops it.
     */
    public volatile boolean gone;

    /** How many items the caller's thread holds already. Set before it joins, as are the next two. */
    public int holds;

    /** How deep it counts as nested, which earns it a place at the front: {@link #holds}, or 0 for a producer. */
    public int depth;

    /** Whether it holds them for good or has handed leases on, so that its asking is no sign of a rush. */
    public boolean isJob;

    // The rest is guarded by the pool's lock.
    long ticket;

    @Nullable
    Waiter<T> ahead;

    @Nullable
    Waiter<T> behind;

    boolean queued;

    /** Whether the soft limit would soon make it fail. */
    boolean urgent;

    boolean mayUseReserve;

    /** Whether it found no item while there was a soft limit. */
    boolean heldBack;

    /** False until the call that queues it returns. An outcome before that needs no telling: the caller looks. */
    boolean waiting;

    protected Waiter(long since, long deadline, @Nullable Throwable trace, boolean waitsForHolders) {
        this.waitsForHolders = waitsForHolders;
        this.since = since;
        this.deadline = deadline;
        this.trace = trace;
    }

    public final boolean hasOutcome() {
        return grant != null || refusal != null;
    }

    /** When it stops waiting for the sake of the soft limit. */
    final long urgentAt() {
        return !waitsForHolders
                ? since
                : deadline == Time.NEVER ? since + Nesting.MOST_PATIENCE : since + (deadline - since) / 2;
    }

    /** When a wait that may be a deadlock has little hope left, while those who came with it still have time to finish. */
    final long hopelessAt() {
        return deadline == Time.NEVER ? Time.NEVER : deadline - (deadline - since) / 8;
    }

    /** Those with the highest go first: holders by their depth, and then the urgent. */
    final int rank() {
        return 2 * depth + (urgent ? 1 : 0);
    }

    /** How many items of the reserve it may use. */
    final int level() {
        return mayUseReserve ? Nesting.DEEPEST : depth;
    }

    /** By deadline, and then by arrival. */
    @Override
    public final int compareTo(Waiter<T> other) {
        return deadline == other.deadline ? Long.compare(ticket, other.ticket) : Long.compare(deadline, other.deadline);
    }

    /** Who holds an item that this waiter gets, as {@link Holders} reads it. */
    int holder() {
        return Holders.ASYNC;
    }

    /** Whether a grant may still be on its way through the user's executor, which need never run it. */
    protected boolean dependsOnExecutor() {
        return false;
    }

    /** Delivers the grant without that executor. Called off the lock, at the deadline. */
    protected void bypassExecutor() {}
}
