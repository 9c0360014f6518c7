package dev.pooled.micrometer;

import dev.pooled.KeyedPool;
import dev.pooled.ManagedPool;
import dev.pooled.PoolStats;
import dev.pooled.metrics.Metric;
import io.micrometer.core.instrument.Clock;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets the meters of one scrape share a keyed pool's stats, which visit every key. Micrometer does not say when a scrape
 * begins, so one is taken to begin when a meter is read again, or after a pause.
 */
final class ScrapeStats {
    private static final long LONGEST_SCRAPE = TimeUnit.MILLISECONDS.toNanos(250);

    private final Clock clock;
    private final Set<Metric> served = EnumSet.noneOf(Metric.class);
    private @Nullable PoolStats latest;
    private long takenAt;

    ScrapeStats(Clock clock) {
        this.clock = clock;
    }

    double read(ManagedPool pool, Metric metric) {
        return metric.read(pool instanceof KeyedPool ? shared(pool, metric) : pool.stats(), pool.options());
    }

    private synchronized PoolStats shared(ManagedPool pool, Metric metric) {
        if (latest == null || served.contains(metric) || clock.monotonicTime() - takenAt >= LONGEST_SCRAPE) {
            latest = pool.stats();
            takenAt = clock.monotonicTime();
            served.clear();
        }
        served.add(metric);
        return latest;
    }
}
