package dev.pooled.redis;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.ObservableLongGauge;
import java.util.List;

/** The gauges of a limit for OpenTelemetry, which the application must bring. Each has the attribute {@code limit}. */
public final class OpenTelemetryLimitMetrics implements AutoCloseable {
    private final List<ObservableLongGauge> gauges;

    /** Measures this limit until {@link #close}. */
    public OpenTelemetryLimitMetrics(RedisSharedLimit limit, OpenTelemetry openTelemetry) {
        Attributes attributes = Attributes.of(AttributeKey.stringKey(Meter.TAG), limit.name());
        this.gauges = Meter.ALL.stream()
                .map(meter -> openTelemetry
                        .getMeter("dev.pooled")
                        .gaugeBuilder(meter.name())
                        .setDescription(meter.description())
                        .ofLongs()
                        .buildWithCallback(measurement -> measurement.record(meter.read(limit), attributes)))
                .toList();
    }

    @Override
    public void close() {
        gauges.forEach(ObservableLongGauge::close);
    }
}
