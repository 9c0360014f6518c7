package dev.pooled.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pooled.KeyedPool;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class KeyedPoolTest {
    private final MockClock clock = new MockClock();
    private final SimpleMeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, clock);

    @AutoClose
    private final KeyedPool<String, Object> pool = KeyedPool.builder((String key) -> new Object())
            .name("mail")
            .max(2)
            .keyLabel(key -> key)
            .build();

    @Test
    void allKeysShareOneSetOfMeters() {
        new MicrometerPoolMetrics(pool).bindTo(registry);
        List<Meter> before = registry.getMeters();

        List.of("a", "b", "c").forEach(key -> pool.lease(key).release());

        await().until(() -> registry.get("pool.destroyed_items")
                        .tag("reason", "evicted")
                        .counter()
                        .count()
                == 1);
        assertThat(gauge("pool.items_allocated")).isEqualTo(2);
        assertThat(registry.get("pool.lease_wait_time").timer().count()).isEqualTo(3);
        assertThat(registry.getMeters()).containsExactlyInAnyOrderElementsOf(before);
        pool.close();
        Scrapes.assertEmptiesInTime(registry);
    }

    @Test
    void aScrapeVisitsTheKeysOnce() {
        AtomicInteger visits = new AtomicInteger();
        var counting = (KeyedPool<?, ?>) Proxy.newProxyInstance(
                KeyedPool.class.getClassLoader(), new Class<?>[] {KeyedPool.class}, (proxy, method, arguments) -> {
                    visits.addAndGet(method.getName().equals("stats") ? 1 : 0);
                    return method.invoke(pool, arguments);
                });
        new MicrometerPoolMetrics(counting).bindTo(registry);

        for (int scrapes = 1; scrapes <= 3; scrapes++) {
            registry.forEachMeter(meter -> meter.measure()
                    .forEach(measured -> assertThat(measured.getValue()).isNotNaN()));
            assertThat(visits).hasValue(scrapes);
        }
    }

    @Test
    void aMeterThatIsReadAgainOrLaterIsFresh() {
        new MicrometerPoolMetrics(pool).bindTo(registry);
        assertThat(gauge("pool.items_allocated")).isZero();

        useOnAnotherThread("a");
        assertThat(gauge("pool.items_allocated")).isOne();

        useOnAnotherThread("b");
        clock.add(Duration.ofMillis(250));
        assertThat(gauge("pool.items_available")).isEqualTo(2);
    }

    private void useOnAnotherThread(String key) {
        CompletableFuture.runAsync(() -> pool.lease(key).release(), task -> new Thread(task).start())
                .join();
    }

    private double gauge(String name) {
        return registry.get(name).gauge().value();
    }
}
