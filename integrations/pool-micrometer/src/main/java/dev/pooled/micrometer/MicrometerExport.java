package dev.pooled.micrometer;

import dev.pooled.ManagedPool;
import dev.pooled.metrics.Metric;
import dev.pooled.metrics.MetricsExport;
import dev.pooled.micrometer.MicrometerPoolMetrics.Naming;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;

/** One pool's meters in one registry. */
final class MicrometerExport extends MetricsExport {
    private final MeterRegistry registry;
    private final String prefix;
    private final Tags tags;

    private final Map<Metric, Timer> timers = new EnumMap<>(Metric.class);

    /** Empty while hidden. Guarded by this. */
    private final Set<Meter> meters = new HashSet<>();

    MicrometerExport(ManagedPool pool, MeterRegistry registry, Naming naming) {
        super(pool, registry, naming + " " + pool.id());
        this.registry = registry;
        this.prefix = naming == Naming.ID_AS_TAG ? PREFIX : pool.id() + ".";
        this.tags = naming == Naming.ID_AS_TAG ? Tags.of(POOL_TAG, pool.id()) : Tags.empty();
    }

    @Override
    protected synchronized void register() {
        ScrapeStats stats = new ScrapeStats(registry.config().clock());
        for (Metric metric : Metric.values()) {
            String name = prefix + metric.key();
            ToDoubleFunction<ManagedPool> reading = source -> stats.read(source, metric);
            switch (metric.kind()) {
                case GAUGE ->
                    meters.add(Gauge.builder(name, pool, reading)
                            .baseUnit(metric.unit().equals("s") ? "seconds" : null)
                            .strongReference(true)
                            .description(metric.description())
                            .tags(tags)
                            .register(registry));
                case TOTAL ->
                    meters.add(FunctionCounter.builder(name, pool, reading)
                            .description(metric.description())
                            .tags(tags)
                            .register(registry));
                case HISTOGRAM -> {
                    Timer timer = Timer.builder(name)
                            .serviceLevelObjectives(Metric.BUCKETS.toArray(Duration[]::new))
                            .description(metric.description())
                            .tags(tags)
                            .register(registry);
                    timers.put(metric, timer);
                    meters.add(timer);
                }
                case COUNTER -> {} // One meter for each tag value, made by add.
            }
        }
    }

    @Override
    protected synchronized void hide() {
        meters.forEach(registry::remove);
        meters.clear();
    }

    @Override
    protected synchronized void add(Metric counter, String tagValue, int amount) {
        if (meters.isEmpty()) {
            return; // An event that raced with hide must not leave a meter behind.
        }
        Counter meter = Counter.builder(prefix + counter.key())
                .description(counter.description())
                .tags(tags.and(counter.tag(), tagValue))
                .register(registry);
        meters.add(meter);
        if (amount > 0) {
            meter.increment(amount);
        }
    }

    @Override
    protected void record(Metric histogram, long nanos) {
        Objects.requireNonNull(timers.get(histogram)).record(nanos, TimeUnit.NANOSECONDS);
    }
}
