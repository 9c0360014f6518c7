package dev.pooled.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Lease;
import dev.pooled.Pool;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScrapeStatsTest {
    private final PrometheusMeterRegistry registry =
            new PrometheusMeterRegistry(PrometheusConfig.DEFAULT, new PrometheusRegistry(), new MockClock());
    private final AtomicInteger readings = new AtomicInteger();

    @AutoClose
    private final Pool<Object> pool = Pool.builder(Object::new).min(2).build();

    @BeforeEach
    void bind() {
        var counting = (Pool<?>) Proxy.newProxyInstance(
                Pool.class.getClassLoader(), new Class<?>[] {Pool.class}, (proxy, method, arguments) -> {
                    readings.addAndGet(method.getName().equals("stats") ? 1 : 0);
                    return method.invoke(pool, arguments);
                });
        new MicrometerPoolMetrics(counting).bindTo(registry);
    }

    @Test
    void aScrapeReadsTheStatsOnce() {
        for (int scrapes = 1; scrapes <= 3; scrapes++) {
            assertThat(registry.scrape()).contains("pool_items_available");
            assertThat(readings).hasValue(scrapes);
        }
    }

    @Test
    void theGaugesOfAScrapeAgreeWhileOtherThreadsLease() {
        assertThat(gauge("pool.items_available")).isEqualTo(2);
        Lease<Object> held = CompletableFuture.supplyAsync(pool::lease, task -> new Thread(task).start())
                .join();

        assertThat(gauge("pool.active_leases")).isZero();
        assertThat(readings).hasValue(1);
        held.release();
    }

    @Test
    void aThreadSeesItsOwnLeasesAndResizesAtOnce() {
        assertThat(gauge("pool.items_available")).isEqualTo(2);
        Lease<Object> held = pool.lease();
        assertThat(gauge("pool.active_leases")).isOne();
        held.release();
        assertThat(gauge("pool.utilization_rate")).isZero();
        pool.resize(2, 9);
        assertThat(gauge("pool.max")).isEqualTo(9);
    }

    private double gauge(String name) {
        return registry.get(name).gauge().value();
    }
}
