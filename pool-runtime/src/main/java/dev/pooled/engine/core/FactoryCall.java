package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.exec.Time;
import org.jspecify.annotations.Nullable;

/**
 * The making, checking or destroying of one item. It belongs to no caller, and keeps its place until it ends. Only its
 * first two fields, and the reason of a destruction, may be read without the pool's lock.
 */
public final class FactoryCall<T> extends Deferred {
    /** What the pool can expect of a call. */
    enum Status {
        ON_TIME,
        /** It may still bring an item, but another should be tried. */
        SLOW,
        /** Its item has been cleared away. */
        UNWANTED,
        /** It has run past its timeout. */
        OVERDUE
    }

    /** What the call is for. A creation goes on to the item's first check. */
    public final Step purpose;

    public final Place<T> place;

    /** Why its item is destroyed, if that is or turns out to be its end. */
    public DestroyReason reason;

    final Job job;
    Status status = Status.ON_TIME;

    /** Null before, between and after its steps. */
    @Nullable
    Step running;

    long runningSince;
    long slowAt = Time.NEVER;
    long overdueAt = Time.NEVER;

    /** For a creation, the waiters up to this ticket were there when it began, so its failure is an answer to them. */
    long lastTicket;

    /** Creations that began together and fail together lengthen the back-off once. */
    int failuresBefore;

    /** The failure of a creation that was overdue while still wanted. */
    Outcome.@Nullable Failed overrun;

    @Nullable
    FactoryCall<T> newer;

    @Nullable
    FactoryCall<T> older;

    FactoryCall(Step purpose, Place<T> place, DestroyReason reason, Job.Source<T> jobs) {
        this.purpose = purpose;
        this.place = place;
        this.reason = reason;
        this.job = jobs.jobFor(this);
    }

    /** Whether its outcome is still awaited. */
    boolean isWanted() {
        return status == Status.ON_TIME || status == Status.SLOW;
    }

    boolean hasEnded() {
        return place.call != this;
    }

    @Override
    protected void perform(boolean mayUseExecutor) {
        job.start();
    }
}
