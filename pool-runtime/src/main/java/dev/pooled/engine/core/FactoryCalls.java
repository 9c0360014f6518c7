package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.core.FactoryCall.Status;
import dev.pooled.engine.exec.Time;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The factory calls that are queued or running, and their timeouts. */
@UnderLock
@SuppressWarnings("EnumOrdinal") // A private tally that every settle reads.
final class FactoryCalls<T> {
    private static final int STATUSES = Status.values().length;

    private final Rules rules;
    private final Timers timers;
    private final Outbox outbox;
    private final int[] counts = new int[Step.values().length * STATUSES];
    private @Nullable FactoryCall<T> newest;
    private int size;

    /** No call turns slow or overdue before this. */
    private long nextChange = Time.NEVER;

    private long lastStepBegan;

    FactoryCalls(Rules rules, Timers timers, Outbox outbox) {
        this.rules = rules;
        this.timers = timers;
        this.outbox = outbox;
    }

    int size() {
        return size;
    }

    int count(Step purpose, Status status) {
        return counts[purpose.ordinal() * STATUSES + status.ordinal()];
    }

    int wanted(Step purpose) {
        return count(purpose, Status.ON_TIME) + count(purpose, Status.SLOW);
    }

    int overdue() {
        return count(Step.CREATE, Status.OVERDUE)
                + count(Step.CHECK, Status.OVERDUE)
                + count(Step.DESTROY, Status.OVERDUE);
    }

    private void tally(FactoryCall<T> call, int change) {
        counts[call.purpose.ordinal() * STATUSES + call.status.ordinal()] += change;
    }

    /** Gives a reserved place to the call. */
    void start(FactoryCall<T> call) {
        call.place.call = call;
        list(call);
    }

    private void list(FactoryCall<T> call) {
        call.newer = null;
        call.older = newest;
        if (newest != null) {
            newest.newer = call;
        }
        newest = call;
        size++;
        tally(call, 1);
        outbox.post(call);
    }

    /** Leaves the call's place reserved, for the caller to find a use for. */
    void end(FactoryCall<T> call) {
        call.place.call = null;
        if (call.newer == null) {
            newest = call.older;
        } else {
            call.newer.older = call.older;
        }
        if (call.older != null) {
            call.older.newer = call.newer;
        }
        call.newer = null;
        call.older = null;
        size--;
        tally(call, -1);
    }

    private void setStatus(FactoryCall<T> call, Status status) {
        tally(call, -1);
        call.status = status;
        tally(call, 1);
    }

    /** Starts the clock on a step that is about to run. Returns false if it must not run. */
    boolean beginStep(FactoryCall<T> call, Step step, long now) {
        if (!call.isWanted()) {
            return false;
        }
        call.running = step;
        lastStepBegan = now;
        call.slowAt = Time.after(now, rules.slowAfter(step));
        expectBy(call, Time.after(now, rules.timeout(step)), now);
        return true;
    }

    void expectBy(FactoryCall<T> call, long deadline, long now) {
        call.runningSince = now;
        call.overdueAt = deadline;
        nextChange = Math.min(nextChange, Math.min(call.slowAt, deadline));
        timers.watch(nextChange, now);
    }

    /** Stops that clock. Returns whether the outcome still matters, and is not reported already. */
    boolean endStep(FactoryCall<T> call) {
        call.running = null;
        call.slowAt = Time.NEVER;
        call.overdueAt = Time.NEVER;
        return call.isWanted();
    }

    /** Gives up on the items that are being created or checked, and if asked stops that work. */
    void abandonAll(DestroyReason reason, boolean stop) {
        for (FactoryCall<T> call = newest; call != null; call = call.older) {
            if (call.purpose != Step.DESTROY && call.status != Status.OVERDUE) {
                if (call.isWanted()) {
                    call.reason = reason;
                    setStatus(call, Status.UNWANTED);
                }
                if (stop) {
                    stop(call);
                }
            }
        }
    }

    private void stop(FactoryCall<T> call) {
        if (call.running != null) {
            outbox.post(Deferred.of(call.job::stop));
        }
    }

    /** Deals with calls that have become slow or overdue. Those that were still wanted go to {@code overran}. */
    void expire(long now, BiConsumer<FactoryCall<T>, Outcome.Failed> overran) {
        if (now >= nextChange || size == 0) {
            nextChange = Time.NEVER;
            for (FactoryCall<T> call = newest; call != null; call = call.older) {
                if (call.running == null && call.overdueAt != Time.NEVER && lastStepBegan > call.runningSince) {
                    // It is only waiting its turn.
                    expectBy(call, Time.after(lastStepBegan, rules.timeout(call.purpose)), lastStepBegan);
                }
                if (now >= call.overdueAt) {
                    overrun(call, overran);
                } else if (now >= call.slowAt) {
                    setStatus(call, call.isWanted() ? Status.SLOW : call.status);
                    call.slowAt = Time.NEVER;
                }
                nextChange = Math.min(nextChange, Math.min(call.slowAt, call.overdueAt));
            }
        }
        timers.watch(nextChange, now);
    }

    private void overrun(FactoryCall<T> call, BiConsumer<FactoryCall<T>, Outcome.Failed> overran) {
        Step step = call.running == null ? call.purpose : call.running;
        TimeoutException timeout = new TimeoutException(
                step.methods + (call.running == null ? " got no thread to run on" : " did not return") + " within "
                        + step.option + " (" + Time.text(call.overdueAt - call.runningSince) + ")");
        stop(call);
        if (call.isWanted()) {
            overran.accept(call, new Outcome.Failed(timeout, step));
        }
        setStatus(call, Status.OVERDUE);
        call.slowAt = Time.NEVER;
        call.overdueAt = Time.NEVER;
    }

    /** The call whose present step began first. */
    @Nullable
    FactoryCall<T> longestRunning() {
        FactoryCall<T> longest = null;
        for (FactoryCall<T> call = newest; call != null; call = call.older) {
            if (call.running != null && (longest == null || call.runningSince <= longest.runningSince)) {
                longest = call;
            }
        }
        return longest;
    }

    void repair(List<Place<T>> places) {
        Arrays.fill(counts, 0);
        newest = null;
        size = 0;
        nextChange = 0;
        for (Place<T> place : places) {
            if (place.call != null) {
                list(place.call);
            }
        }
    }
}
