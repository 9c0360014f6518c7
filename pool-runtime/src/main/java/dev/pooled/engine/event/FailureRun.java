package dev.pooled.engine.event;

import dev.pooled.engine.exec.Time;
import java.util.concurrent.atomic.AtomicLong;

/** Failures of one kind that follow each other within a minute. Only the first is worth a warning. */
final class FailureRun {
    private static final long GAP = 60 * Time.SECOND;

    private final AtomicLong endsAt = new AtomicLong();

    /** Counts a failure, and returns whether it begins a run. */
    boolean begins(long now) {
        return endsAt.getAndSet(now + GAP) <= now;
    }

    /** Like {@link #begins}, but a run ends a minute after its first failure, however many follow. */
    boolean isFirstInAMinute(long now) {
        long end = endsAt.get();
        return end <= now && endsAt.compareAndSet(end, now + GAP);
    }
}
