package dev.pooled.micrometer;

import dev.pooled.metrics.Metric;
import dev.pooled.metrics.Reading;
import io.micrometer.core.instrument.Clock;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets the meters of one scrape share a reading, so that they agree with each other and the items are visited once.
 * Micrometer does not say when a scrape begins, so one is taken to begin when a meter is read again, or after a pause.
 */
final class ScrapeStats {
    private static final long LONGEST_SCRAPE = TimeUnit.MILLISECONDS.toNanos(250);

    private final Clock clock;
    private final Supplier<Reading> source;
    private final Set<Metric> served = EnumSet.noneOf(Metric.class);
    private @Nullable Reading latest;
    private long takenAt;

    /** The id of the thread that took the reading, or 0 once that is forgotten. */
    private volatile long reader;

    ScrapeStats(Clock clock, Supplier<Reading> source) {
        this.clock = clock;
        this.source = source;
    }

    synchronized double read(Metric metric) {
        if (latest == null || served.contains(metric) || clock.monotonicTime() - takenAt >= LONGEST_SCRAPE) {
            latest = source.get();
            takenAt = clock.monotonicTime();
            reader = threadId();
            served.clear();
        }
        served.add(metric);
        return latest.get(metric);
    }

    /** A thread that uses the pool is not in the middle of a scrape, and expects to see what it did. */
    void poolUsed() {
        if (reader == threadId()) {
            forget();
        }
    }

    synchronized void forget() {
        latest = null;
        reader = 0;
    }

    @SuppressWarnings("deprecation") // Its successor needs Java 19.
    private static long threadId() {
        return Thread.currentThread().getId();
    }
}
