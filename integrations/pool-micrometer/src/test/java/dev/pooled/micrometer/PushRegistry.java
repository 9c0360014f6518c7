package dev.pooled.micrometer;

import io.micrometer.core.instrument.Measurement;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.Statistic;
import io.micrometer.core.instrument.step.StepMeterRegistry;
import io.micrometer.core.instrument.step.StepRegistryConfig;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A step registry whose steps the test ends, and the server that it publishes to. */
final class PushRegistry extends StepMeterRegistry {
    /** The sum of all published counts, by the meter's name and its reason, if it has one. */
    final Map<String, Double> counts = new ConcurrentHashMap<>();

    /** The latest published value of each gauge. */
    final Map<String, Double> values = new ConcurrentHashMap<>();

    private final MockClock time;
    private final Duration step;

    PushRegistry(MockClock time, Duration step) {
        super(new Config(step), time);
        this.time = time;
        this.step = step;
    }

    private record Config(Duration step) implements StepRegistryConfig {
        @Override
        public String prefix() {
            return "test";
        }

        @Override
        public String get(String key) {
            return null;
        }
    }

    /** Does what the two threads of a started registry do in a step. */
    void endStepAndPublish() {
        time.add(step);
        forEachMeter(meter -> {
            if (meter.getId().getType() != Meter.Type.GAUGE) {
                meter.measure().forEach(Measurement::getValue);
            }
        });
        publish();
    }

    @Override
    protected void publish() {
        for (Meter meter : getMeters()) {
            String reason = meter.getId().getTag("reason");
            String name = meter.getId().getName() + (reason == null ? "" : " " + reason);
            for (Measurement measured : meter.measure()) {
                if (measured.getStatistic() == Statistic.COUNT) {
                    counts.merge(name, measured.getValue(), Double::sum);
                } else if (measured.getStatistic() == Statistic.VALUE) {
                    values.put(name, measured.getValue());
                }
            }
        }
    }

    @Override
    protected TimeUnit getBaseTimeUnit() {
        return TimeUnit.SECONDS;
    }
}
