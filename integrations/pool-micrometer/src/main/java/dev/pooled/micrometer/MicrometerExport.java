package dev.pooled.micrometer;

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

/** One id's meters in one registry. */
final class MicrometerExport extends MetricsExport {
    private final MeterRegistry registry;
    private final String prefix;
    private final Tags tags;
    private final ScrapeStats stats;

    private final Map<Metric, Timer> timers = new EnumMap<>(Metric.class);

    /** Empty unless registered. Guarded by this. */
    private final Set<Meter> meters = new HashSet<>();

    MicrometerExport(String id, MeterRegistry registry, Naming naming) {
        super(naming + " " + id, registry.config().clock()::monotonicTime);
        this.registry = registry;
        this.prefix = naming == Naming.ID_AS_TAG ? PREFIX : id + ".";
        this.tags = naming == Naming.ID_AS_TAG ? Tags.of(POOL_TAG, id) : Tags.empty();
        this.stats = new ScrapeStats(registry.config().clock(), this::read);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Registries have only identity.
    protected boolean hasBackEndOf(MetricsExport other) {
        return other instanceof MicrometerExport that && that.registry == registry;
    }

    @Override
    protected synchronized void register() {
        for (Metric metric : Metric.values()) {
            String name = prefix + metric.key();
            switch (metric.kind()) {
                case LEVEL, GAUGE ->
                    meters.add(Gauge.builder(name, () -> readGauge(metric))
                            .baseUnit(metric.unit().equals("s") ? "seconds" : null)
                            .description(metric.description())
                            .tags(tags)
                            .register(registry));
                case TOTAL ->
                    // The function holds this object, which the counter itself does only weakly.
                    meters.add(FunctionCounter.builder(name, this, same -> stats.read(metric))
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

    /** Only a gauge shows that the registry publishes. A step registry also reads counters to end a step. */
    private double readGauge(Metric metric) {
        notePublishing();
        return stats.read(metric);
    }

    @Override
    protected synchronized boolean isRegistered() {
        return registry.getMeters().stream().anyMatch(meters::contains);
    }

    @Override
    protected void poolsChanged() {
        stats.forget();
    }

    @Override
    protected synchronized void unregister() {
        meters.forEach(registry::remove);
        meters.clear();
    }

    @Override
    protected synchronized void add(Metric counter, String tagValue, int amount) {
        if (meters.isEmpty()) {
            return; // An event that raced with unregister must not leave a meter behind.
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
        stats.poolUsed();
        Objects.requireNonNull(timers.get(histogram)).record(nanos, TimeUnit.NANOSECONDS);
    }
}
