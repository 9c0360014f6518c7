package dev.pooled.engine.core;

import dev.pooled.engine.exec.Time;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The run of creation failures since the last success, and when to try again. */
@UnderLock
final class Backoff {
    private static final long SHORTEST = 50 * Time.MILLISECOND;
    private static final long LONGEST = Time.SECOND;
    /** With no demand nothing retries, and an old failure says little of the backend. */
    private static final long STALE_AFTER = 30 * Time.SECOND;

    private Outcome.@Nullable Failed latest;
    private int failures;
    private long failedAt;
    private long retryAt;

    boolean isFailing() {
        return latest != null;
    }

    int failures() {
        return failures;
    }

    long retryAt() {
        return retryAt;
    }

    Outcome.@Nullable Failed current(long now, boolean stillTrying) {
        return stillTrying || now - failedAt < STALE_AFTER ? latest : null;
    }

    void failed(Outcome.Failed failure, int failuresBefore, long now) {
        latest = failure;
        failedAt = now;
        if (failuresBefore >= failures) {
            failures++;
        }
        long ceiling = Math.min(LONGEST, SHORTEST << Math.min(failures, 5));
        retryAt = now + ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling);
    }

    void succeeded() {
        latest = null;
        failures = 0;
    }

    void retryAtOnce() {
        retryAt = 0;
    }
}
