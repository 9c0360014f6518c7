package dev.pooled.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.Measurement;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import java.time.Duration;

/** Reads a registry that has a mock clock, as a monitoring system would. */
final class Scrapes {
    private Scrapes() {}

    static void scrape(MeterRegistry registry) {
        registry.forEachMeter(meter -> meter.measure().forEach(Measurement::getValue));
    }

    /** Makes the third scrape when five minutes have passed, which is just enough to end a closed pool's meters. */
    static void outlastClosedPools(MeterRegistry registry) {
        for (int i = 0; i < 3; i++) {
            MockClock.clock(registry).add(Duration.ofSeconds(100));
            scrape(registry);
        }
    }

    static void assertEmptiesInTime(MeterRegistry registry) {
        outlastClosedPools(registry);
        await().untilAsserted(() -> assertThat(registry.getMeters()).isEmpty());
    }
}
