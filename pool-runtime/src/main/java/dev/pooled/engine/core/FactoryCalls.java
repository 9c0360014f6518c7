package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.core.FactoryCall.Status;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The factory calls that are queued or running, and how many there are of each kind. */
@UnderLock
@SuppressWarnings("EnumOrdinal") // A private tally that every settle reads.
final class FactoryCalls<T> {
    private static final int STATUSES = Status.values().length;

    private final Outbox outbox;
    private final int[] counts = new int[Step.values().length * STATUSES];
    private @Nullable FactoryCall<T> newest;
    private int size;
    private long started;

    /** The calls whose item is neither new, nor on its way out. */
    private int onPoolItems;

    FactoryCalls(Outbox outbox) {
        this.outbox = outbox;
    }

    /** Each call leads to the next older one. */
    @Nullable
    FactoryCall<T> newest() {
        return newest;
    }

    int size() {
        return size;
    }

    int onPoolItems() {
        return onPoolItems;
    }

    int count(Step purpose, Status status) {
        return counts[purpose.ordinal() * STATUSES + status.ordinal()];
    }

    int count(Step purpose) {
        int sum = 0;
        for (int status = 0; status < STATUSES; status++) {
            sum += counts[purpose.ordinal() * STATUSES + status];
        }
        return sum;
    }

    int countedOn(Step purpose) {
        return count(purpose, Status.ON_TIME) + count(purpose, Status.SLOW);
    }

    int wanted(Step purpose) {
        return countedOn(purpose) + count(purpose, Status.STUCK);
    }

    int count(Status status) {
        int sum = 0;
        for (int cell = status.ordinal(); cell < counts.length; cell += STATUSES) {
            sum += counts[cell];
        }
        return sum;
    }

    private void tally(FactoryCall<T> call, int change) {
        counts[call.purpose.ordinal() * STATUSES + call.status.ordinal()] += change;
        onPoolItems += (call.purpose == Step.CHECK || call.purpose == Step.RESET) && call.isWanted() ? change : 0;
    }

    /** Gives a reserved place to the call. */
    void start(FactoryCall<T> call) {
        call.number = ++started;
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

    void setStatus(FactoryCall<T> call, Status status) {
        tally(call, -1);
        call.status = status;
        tally(call, 1);
    }

    /** Gives up on the items that are being made ready, and if asked stops that work. */
    void abandonAll(DestroyReason reason, boolean stop) {
        for (FactoryCall<T> call = newest; call != null; call = call.older) {
            if (call.purpose != Step.DESTROY && call.status != Status.OVERDUE) {
                if (call.isWanted()) {
                    call.reason = reason;
                    setStatus(call, call.status == Status.ON_TIME ? Status.ABANDONED : Status.ABANDONED_AND_SLOW);
                }
                if (stop) {
                    stop(call);
                }
            }
        }
    }

    void stop(FactoryCall<T> call) {
        if (call.running != null) {
            outbox.post(Deferred.of(call.job::stop));
        }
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
        onPoolItems = 0;
        for (Place<T> place : places) {
            if (place.call != null) {
                list(place.call);
            }
        }
    }
}
