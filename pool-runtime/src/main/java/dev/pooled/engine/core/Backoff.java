package dev.pooled.engine.core;

import dev.pooled.engine.exec.Time;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The run of creation failures since the last success, and when to try again. */
@UnderLock
final class Backoff {
    private static final long SHORTEST = 50 * Time.MILLISECOND;
    private static final long LONGEST_FOR_CALLERS = Time.SECOND;

    /** When only {@code min} asks for items. A refused login every second would lock an account. */
    private static final long LONGEST = 30 * Time.SECOND;

    /** After this long without a reason to try, a failure says too little of the backend to hold anybody back. */
    private static final long LAPSE = 2 * Time.SECOND;

    /**
     * The stats of a pool that has items show it for longer, since a health probe may look only now and then. Those of an
     * empty pool show it until a success, because nothing else says that the backend is back.
     */
    private static final long SHOWN_FOR = 30 * Time.SECOND;

    private Outcome.@Nullable Failed latest;
    private int failures;

    /** Like {@link #failures}, but it does not lapse: health checks come further apart than that. */
    private int failuresSinceSuccess;

    private long failedAt;
    private long retryForCallersAt;
    private long retryAt;
    private long trialAt;
    private long restingSince = Time.NEVER;
    private long nextFreeTry;
    private boolean hasItems;

    boolean isFailing() {
        return failures > 0;
    }

    /** Whether there is a failure that the stats may still show. */
    boolean hasFailed() {
        return latest != null;
    }

    int failures() {
        return failures;
    }

    long failedAt() {
        return failedAt;
    }

    long retryAt(boolean callersWait) {
        return callersWait ? retryForCallersAt : retryAt;
    }

    /** When a creation may be tried only to learn if they still fail. */
    long trialAt() {
        return trialAt;
    }

    Outcome.@Nullable Failed latest(long now) {
        return hasLapsed(now) ? null : latest;
    }

    private boolean hasLapsed(long now) {
        return hasItems && !(isFailing() && restingSince == Time.NEVER) && now - failedAt >= SHOWN_FOR;
    }

    /** Told at every settle after a failure, so that one which has lapsed does not come back when the pool empties. */
    void noteItems(boolean any, long now) {
        if (!isFailing() && hasLapsed(now)) {
            latest = null;
        }
        hasItems = any;
    }

    /** Told at every settle of a failing pool whether it has a reason to try. */
    void noteDemand(boolean demand, long now) {
        restingSince = Math.min(restingSince, now);
        if (now - restingSince >= LAPSE) {
            failures = 0;
        }
        if (demand) {
            restingSince = Time.NEVER;
        }
    }

    /** Creations that began together, and so saw the same number of failures before, lengthen the pause once. */
    void failed(Outcome.Failed failure, int failuresBefore, long now) {
        double jitter = ThreadLocalRandom.current().nextDouble(0.5, 1);
        latest = failure;
        failedAt = now;
        restingSince = Time.NEVER;
        if (failuresBefore >= failures) {
            failures++;
            failuresSinceSuccess++;
        }
        long pause = pauseAfter(failures);
        retryForCallersAt = now + (long) (jitter * Math.min(LONGEST_FOR_CALLERS, pause));
        retryAt = now + (long) (jitter * pause);
        trialAt = now + (long) (jitter * pauseAfter(failuresSinceSuccess));
    }

    private static long pauseAfter(int failures) {
        return Math.min(LONGEST, SHORTEST << Math.min(failures, 10));
    }

    void succeeded() {
        latest = null;
        failures = 0;
        failuresSinceSuccess = 0;
    }

    /** A clear usually follows a repair, such as new credentials. But a listener may clear after every failure. */
    void retrySoon(long now) {
        if (isFailing() && now >= nextFreeTry) {
            nextFreeTry = now + LONGEST_FOR_CALLERS;
            retryForCallersAt = now;
        }
        retryAt = retryForCallersAt;
        trialAt = retryForCallersAt;
    }
}
