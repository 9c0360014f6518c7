package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.exec.Time;
import org.jspecify.annotations.Nullable;

/**
 * The making, checking, resetting or destroying of one item. It belongs to no caller, and keeps its place until it ends.
 * Only its public fields may be read without the pool's lock, and the reason only of a destruction.
 */
public final class FactoryCall<T> extends Deferred {
    /** What the pool can expect of a call. */
    enum Status {
        ON_TIME,
        /** It takes longer than usual, but is still counted on. */
        SLOW,
        /** It is slow, and a later one was quick. Its item is still welcome. */
        STUCK,
        /** Its item has been cleared away. */
        ABANDONED,
        ABANDONED_AND_SLOW,
        /** It has run past its timeout. */
        OVERDUE
    }

    /** What the call is for. A creation goes on to the item's first check. */
    public final Step purpose;

    public final Place<T> place;

    /** Whether it is the last part of a creation, which resets an item that no caller wants yet. */
    public final boolean resetsNewItem;

    /** Why its item is destroyed, if that is or turns out to be its end. */
    public DestroyReason reason;

    /** Whether it was started while creations were failing or hanging. Written before its job starts. */
    public boolean inOutage;

    /** The failure of a creation that was overdue while still wanted. */
    public volatile Outcome.@Nullable Failed overrun;

    final Job job;
    Status status = Status.ON_TIME;

    /** Whether it was started to find out why others are slow. */
    boolean isProbe;

    /** Whether it was asked to stop before its timeout, so that its failure says nothing. */
    boolean stoppedEarly;

    boolean preparing;

    /** Null before, between and after its steps. */
    @Nullable
    Step running;

    /** Grows with every call that the pool starts. */
    long number;

    /** When its first step began. */
    long began = Time.NEVER;

    long runningSince;
    long overdueAt = Time.NEVER;

    /** For a creation, the waiters up to this ticket were there when it began, so its failure is an answer to them. */
    long lastTicket;

    int failuresBefore;

    @Nullable
    FactoryCall<T> newer;

    @Nullable
    FactoryCall<T> older;

    FactoryCall(Step purpose, Place<T> place, DestroyReason reason, Job.Source<T> jobs) {
        this.purpose = purpose;
        this.place = place;
        this.resetsNewItem = purpose == Step.CREATE && place.item != null;
        this.reason = reason;
        this.job = jobs.jobFor(this);
    }

    /** Whether its outcome is still awaited. */
    boolean isWanted() {
        return status == Status.ON_TIME || status == Status.SLOW || status == Status.STUCK;
    }

    boolean hasEnded() {
        return place.call != this;
    }

    @Override
    protected void perform(boolean mayUseExecutor) {
        job.start();
    }
}
