package dev.pooled.metrics;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Decides when a back end has had a closed pool's last values. No back end says so, nor how often it publishes, so this
 * waits for both a number of readings and a time.
 */
final class Linger {
    /** A step registry may first publish the step before the close, and then that of the close. The third is spare. */
    private static final int READINGS = 3;

    /** Readings alone would not do: those of a quick reader, such as Prometheus, say nothing of a slower one. */
    private static final long TIME = TimeUnit.MINUTES.toNanos(5);

    /** Readings closer than this are parts of one. */
    private static final long GAP = TimeUnit.SECONDS.toNanos(1);

    private final LongSupplier nanoTime;
    private boolean running;
    private long startedAt;
    private long readAt;
    private int readings;

    Linger(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    synchronized void restart() {
        running = true;
        startedAt = nanoTime.getAsLong();
        readAt = startedAt;
        readings = 0;
    }

    /** Notes that the back end reads, and says whether this is a new reading that finds the wait over. */
    synchronized boolean noteReading() {
        if (!running || nanoTime.getAsLong() - readAt < GAP) {
            return false;
        }
        readAt = nanoTime.getAsLong();
        readings++;
        return isOver();
    }

    /** Stops if the wait is over, and says whether it did. */
    synchronized boolean tryStop() {
        if (!isOver()) {
            return false;
        }
        running = false;
        return true;
    }

    private boolean isOver() {
        return running && readings >= READINGS && readAt - startedAt >= TIME;
    }
}
