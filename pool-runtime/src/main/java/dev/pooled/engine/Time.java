package dev.pooled.engine;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Nanoseconds since the pool began. They never wrap, so they compare as plain numbers, and sums saturate. */
final class Time {
    static final long NEVER = Long.MAX_VALUE;
    static final long MICROSECOND = 1_000;
    static final long MILLISECOND = 1_000_000;
    static final long SECOND = 1_000_000_000;

    private final Clock clock;
    private final long origin;

    Time(Clock clock) {
        this.clock = clock;
        this.origin = clock.nanoTime();
    }

    long now() {
        return clock.nanoTime() - origin;
    }

    void park(long nanos) {
        clock.park(nanos);
    }

    static long nanos(Duration duration) {
        return TimeUnit.NANOSECONDS.convert(duration);
    }

    static long after(long time, long nanos) {
        return nanos >= NEVER - time ? NEVER : time + nanos;
    }

    static String text(long nanos) {
        return nanos / MILLISECOND + " ms";
    }
}
