package dev.pooled.engine.core;

import dev.pooled.engine.exec.Time;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a partition believes of its backend, and every time that it allows the backend. It reads no clock and starts
 * nothing: {@link Growth} tells it what has happened, and {@link Policy} says what follows from its state.
 *
 * <pre>
 *             a hook is slow, or a caller has lost time to failed checks
 *    HEALTHY ------------------------------------------------------------&gt; SUSPECT
 *     ^   |  &lt;-----------------------------------------------------------     |
 *     |   |         those hooks have ended, or a later one was quick           |
 *     |   +-------------------- a creation fails ----&gt; DOWN &lt;-----------------+
 *     +------ one succeeds, or nobody has needed one for a while ---+
 * </pre>
 */
@UnderLock
final class Health {
    enum State {
        /** Items are made side by side, as they are needed. */
        HEALTHY,
        /** While callers wait, one further item is made, to learn whether the backend or only its old items are at fault. */
        SUSPECT,
        /** Items are made one at a time, with growing pauses. */
        DOWN
    }

    /** The least time that a caller loses to the backend before the pool tries another way, and the first pause. */
    static final long PATIENCE = 100 * Time.MILLISECOND;

    /** A hook is slow after this. It is also the longest pause while a caller waits. */
    static final long SLOW = Time.SECOND;

    /** Longer than a slow login, and short enough for the pool to recover within two seconds of its backend. */
    private static final long SLOW_CREATION = SLOW * 3 / 2;

    /** After this long without a reason to try, a failure says too little of the backend to hold anybody back. */
    private static final long LAPSE = 2 * SLOW;

    /**
     * The longest pause when no caller waits, since a refused login every second would lock an account. A pool that has
     * items also shows a failure for this long, since a health probe may look only now and then.
     */
    private static final long LONGEST = 30 * Time.SECOND;

    private State state = State.HEALTHY;
    private Outcome.@Nullable Failed latest;
    private int failures;

    /** Like {@link #failures}, but it does not lapse: health checks come further apart than that. */
    private int failuresSinceSuccess;

    private long failedAt;
    private long triedAt;

    /** The part of the present pause that is kept, so that pools which failed together do not retry together. */
    private float jitter;

    private long restingSince = Time.NEVER;
    private boolean hasItems;

    /** When a clear last cut a pause of this outage short. */
    private long hurriedAt = -SLOW;

    /** Whether a clear has come since the latest failure, so that the pause is as short as for a caller. */
    private boolean hurried;

    private long checkFailedAt = -1;

    // How long the latest success took.
    long checkTook;
    long creationTook;

    Health(long checkTook, long creationTook) {
        this.checkTook = checkTook;
        this.creationTook = creationTook;
    }

    State state() {
        return state;
    }

    boolean isDown() {
        return state == State.DOWN;
    }

    // What happens

    void tried(long now) {
        triedAt = now;
    }

    /** Creations that began together, and so saw the same number of failures before, lengthen the pause once. */
    void creationFailed(Outcome.Failed failure, int failuresBefore, long now) {
        jitter = ThreadLocalRandom.current().nextFloat(0.5f, 1);
        state = State.DOWN;
        latest = failure;
        failedAt = now;
        restingSince = Time.NEVER;
        hurried = false;
        if (failuresBefore >= failures) {
            failures++;
            failuresSinceSuccess++;
        }
    }

    void creationSucceeded() {
        state = State.HEALTHY;
        latest = null;
        failures = 0;
        failuresSinceSuccess = 0;
        hurriedAt = -SLOW;
    }

    void checkFailed(long now) {
        checkFailedAt = now;
    }

    /** Learns what is usual from a hook that has succeeded. */
    void took(Step purpose, long nanos, long timeout) {
        if (purpose == Step.CREATE) {
            creationTook = nanos;
        } else if (Math.max(nanos, checkTook) > leastSlowCheck(timeout) / 2) {
            // Quicker ones make no difference.
            checkTook = nanos;
        }
    }

    /** Told at every settle whether there is cause for suspicion. */
    void suspect(boolean cause) {
        if (cause && state == State.HEALTHY) {
            state = State.SUSPECT;
        } else if (!cause && state == State.SUSPECT) {
            state = State.HEALTHY;
        }
    }

    /** Told at every settle while {@link #hasFailed} whether there is a reason to create, and whether there are items. */
    void observe(boolean demand, boolean anyItems, long now) {
        if (isDown()) {
            restingSince = Math.min(restingSince, now);
            if (now - restingSince >= LAPSE) {
                state = State.HEALTHY;
                failures = 0;
            }
            restingSince = demand ? Time.NEVER : restingSince;
        }
        // So that one which has lapsed does not come back when the pool empties.
        latest = isDown() ? latest : latestFailure(now);
        hasItems = anyItems;
    }

    /** A clear usually follows a repair, such as new credentials. But a listener may clear after every failure. */
    void cleared(long now) {
        if (isDown() && now - hurriedAt >= SLOW) {
            hurriedAt = now;
            jitter = 0;
        }
        hurried = true;
    }

    // What follows

    /** Whether a caller has lost so much time to items that failed their checks, that the next may not be left to do so. */
    boolean checksFail(Waiter<?> first) {
        return checkFailedAt > Math.min(first.since + PATIENCE, first.deadline);
    }

    /** Whether a caller whose own check has failed may still be on their way to the queue, where that counts. */
    boolean checkFailedLately(LongSupplier now) {
        return checkFailedAt >= 0 && now.getAsLong() - checkFailedAt < SLOW;
    }

    /** How long a check may take before it is slow, which it always is before it is overdue. A probe has half of that. */
    long slowCheck(long timeout) {
        return Math.min(Math.max(leastSlowCheck(timeout), checkTook + checkTook / 2), timeout - timeout / 8);
    }

    private static long leastSlowCheck(long timeout) {
        return Math.min(SLOW, timeout / 2);
    }

    /** How long a creation may take. A caller with a short timeout should still have time for a second attempt. */
    long slowCreation(long leaseTimeout) {
        return Math.max(Math.max(PATIENCE, Math.min(leaseTimeout / 2, SLOW_CREATION)), creationTook + creationTook / 2);
    }

    /**
     * When the next creation may start, if the backend is down. A try that is slow to fail delays it no more than one
     * that hangs.
     */
    long retryAt(boolean callersWait) {
        long pause = pauseAfter(failures);
        long due = failedAt + (long) (jitter * (double) (callersWait || hurried ? Math.min(SLOW, pause) : pause));
        return callersWait ? Math.min(due, triedAt + SLOW_CREATION) : due;
    }

    /** When a creation may be tried only to learn if they still fail. */
    long trialAt() {
        return hurried ? retryAt(true) : failedAt + (long) (jitter * (double) pauseAfter(failuresSinceSuccess));
    }

    private static long pauseAfter(int failures) {
        return Math.min(LONGEST, (PATIENCE / 2) << Math.min(failures, 10));
    }

    int failures() {
        return failures;
    }

    long failedAt() {
        return failedAt;
    }

    /** Whether there is a failure that the stats may still show. */
    boolean hasFailed() {
        return latest != null;
    }

    /** An empty pool shows it until a success, because nothing else says that the backend is back. */
    Outcome.@Nullable Failed latestFailure(long now) {
        boolean tries = isDown() && restingSince == Time.NEVER;
        return hasItems && !tries && now - failedAt >= LONGEST ? null : latest;
    }
}
