package dev.pooled.redis;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Objects;

/** The gauges of a limit for Micrometer, which the application must bring. Each has the tag {@code limit}. */
public final class MicrometerLimitMetrics implements MeterBinder {
    private final RedisSharedLimit limit;

    /** Measures this limit, in each registry that it is then bound to. */
    public MicrometerLimitMetrics(RedisSharedLimit limit) {
        this.limit = Objects.requireNonNull(limit, "limit");
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (Meter meter : Meter.ALL) {
            Gauge.builder(meter.name(), () -> meter.read(limit))
                    .description(meter.description())
                    .tag(Meter.TAG, limit.name())
                    .register(registry);
        }
    }
}
