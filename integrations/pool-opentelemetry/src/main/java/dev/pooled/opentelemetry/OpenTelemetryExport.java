package dev.pooled.opentelemetry;

import dev.pooled.ManagedPool;
import dev.pooled.PoolOptions;
import dev.pooled.PoolStats;
import dev.pooled.metrics.Metric;
import dev.pooled.metrics.MetricsExport;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.BatchCallback;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.metrics.ObservableDoubleMeasurement;
import io.opentelemetry.api.metrics.ObservableMeasurement;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One pool's series in one meter. */
final class OpenTelemetryExport extends MetricsExport {
    private static final double NANOS_PER_SECOND = 1e9;
    private static final List<Double> BUCKET_SECONDS = Metric.BUCKETS.stream()
            .map(bound -> (double) bound.toNanos() / NANOS_PER_SECOND)
            .toList();

    private final Meter meter;
    private final Attributes attributes;
    private final Map<Metric, LongCounter> counters = new EnumMap<>(Metric.class);
    private final Map<Metric, DoubleHistogram> histograms = new EnumMap<>(Metric.class);
    private final Map<Metric, ObservableDoubleMeasurement> gauges = new EnumMap<>(Metric.class);

    /** How much of each of the pool's totals its counter has been given. Guarded by this. */
    private final Map<Metric, Long> reportedTotals = new EnumMap<>(Metric.class);

    private @Nullable BatchCallback callback;

    OpenTelemetryExport(ManagedPool pool, Meter meter) {
        super(pool, meter, pool.id());
        this.meter = meter;
        this.attributes = Attributes.of(AttributeKey.stringKey(POOL_TAG), pool.id());
        for (Metric metric : Metric.values()) {
            String name = PREFIX + metric.key();
            switch (metric.kind()) {
                case COUNTER, TOTAL ->
                    counters.put(
                            metric,
                            meter.counterBuilder(name)
                                    .setUnit(metric.unit())
                                    .setDescription(metric.description())
                                    .build());
                case HISTOGRAM ->
                    histograms.put(
                            metric,
                            meter.histogramBuilder(name)
                                    .setUnit(metric.unit())
                                    .setDescription(metric.description())
                                    .setExplicitBucketBoundariesAdvice(BUCKET_SECONDS)
                                    .build());
                case GAUGE ->
                    gauges.put(
                            metric,
                            meter.gaugeBuilder(name)
                                    .setUnit(metric.unit())
                                    .setDescription(metric.description())
                                    .buildObserver());
            }
        }
    }

    @Override
    protected void register() {
        ObservableMeasurement[] all = gauges.values().toArray(ObservableMeasurement[]::new);
        callback = meter.batchCallback(this::observe, all[0], Arrays.copyOfRange(all, 1, all.length));
    }

    @Override
    protected void hide() {
        if (callback != null) {
            callback.close();
            addTotals(pool.stats(), pool.options());
        }
    }

    @Override
    protected void add(Metric counter, String tagValue, int amount) {
        Objects.requireNonNull(counters.get(counter))
                .add(amount, attributes.toBuilder().put(counter.tag(), tagValue).build());
    }

    @Override
    protected void record(Metric histogram, long nanos) {
        Objects.requireNonNull(histograms.get(histogram)).record((double) nanos / NANOS_PER_SECOND, attributes);
    }

    private void observe() {
        PoolStats stats = pool.stats();
        PoolOptions options = pool.options();
        gauges.forEach((metric, gauge) -> gauge.record(metric.read(stats, options), attributes));
        addTotals(stats, options);
    }

    /** An observed counter would fall when a new pool takes over the id, which a delta exporter sends as negative. */
    private synchronized void addTotals(PoolStats stats, PoolOptions options) {
        counters.forEach((metric, counter) -> {
            if (metric.kind() == Metric.Kind.TOTAL) {
                long reported = reportedTotals.getOrDefault(metric, 0L);
                long total = Math.max(reported, (long) metric.read(stats, options));
                reportedTotals.put(metric, total);
                counter.add(total - reported, attributes);
            }
        });
    }
}
