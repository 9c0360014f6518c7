package dev.pooled.micrometer;

import static dev.pooled.micrometer.Scrapes.assertEmptiesInTime;
import static dev.pooled.micrometer.Scrapes.outlastClosedPools;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.pooled.Lease;
import dev.pooled.Pool;
import dev.pooled.micrometer.MicrometerPoolMetrics.Naming;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class BindingTest {
    private final MeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, new MockClock());

    @Test
    void eachPoolHasItsOwnMeters() {
        try (Pool<Object> read = bound("read", 1)) {
            try (Pool<Object> write = bound("write", 2)) {
                write.lease().release();
                assertThat(leases("write")).isEqualTo(1);
                assertThat(leases("read")).isZero();
            }
            assertThat(allocated(read.id())).isEqualTo(1);
            outlastClosedPools(registry);
            await().untilAsserted(() -> assertThat(registry.getMeters())
                    .isNotEmpty()
                    .allMatch(meter -> "read".equals(meter.getId().getTag("pool"))));
        }
    }

    @Test
    void theIdCanBeAPrefixInstead() {
        try (Pool<Object> pool = pool("Read.Mail", 2)) {
            new MicrometerPoolMetrics(pool, Naming.ID_AS_PREFIX).bindTo(registry);

            assertThat(registry.get("Read.Mail.items_allocated").gauge().value())
                    .isEqualTo(2);
            assertThat(registry.getMeters()).allSatisfy(meter -> {
                assertThat(meter.getId().getName()).startsWith("Read.Mail.");
                assertThat(meter.getId().getTag("pool")).isNull();
            });
        }
        assertEmptiesInTime(registry);
    }

    @Test
    void bindingTwiceNeitherDoublesNorResetsACount() {
        try (Pool<Object> pool = bound("mail", 1)) {
            pool.lease().release();
            new MicrometerPoolMetrics(pool).bindTo(registry);
            pool.lease().release();

            assertThat(leases("mail")).isEqualTo(2);
        }
    }

    @Test
    void onePoolReportsToSeveralRegistries() {
        MeterRegistry other = new SimpleMeterRegistry();
        try (Pool<Object> pool = bound("mail", 1)) {
            new MicrometerPoolMetrics(pool).bindTo(other);
            pool.lease().release();

            assertThat(leases("mail")).isEqualTo(1);
            assertThat(other.get("pool.lease_wait_time").timer().count()).isEqualTo(1);
        }
    }

    @Test
    void aReplacementKeepsItsMetersWhenTheOldPoolClosesLater() {
        Pool<Object> old = bound("mail", 1);
        try (Pool<Object> replacement = bound("mail", 2)) {
            old.lease().release();
            replacement.lease().release();
            old.close();
            replacement.lease().release();

            assertThat(allocated("mail")).isEqualTo(2);
            assertThat(leases("mail")).isEqualTo(3);
            assertThat(registry.get("pool.min").gauge().value()).isEqualTo(2);
            assertThat(registry.get("pool.created_items").functionCounter().count())
                    .isEqualTo(3);
        }
        assertEmptiesInTime(registry);
    }

    @Test
    void twoOpenPoolsWithOneIdAreAddedUp() {
        try (Pool<Object> first = bound("mail", 1);
                Pool<Object> second = bound("mail", 3)) {
            Lease<Object> held = first.lease();
            second.lease().release();

            assertThat(allocated("mail")).isEqualTo(4);
            assertThat(leases("mail")).isEqualTo(2);
            assertThat(registry.get("pool.max").gauge().value()).isEqualTo(200);
            assertThat(registry.get("pool.utilization_rate").gauge().value()).isEqualTo(0.25);
            held.release();
        }
    }

    @Test
    void theOldPoolIsShownAloneIfItsReplacementClosesFirst() {
        try (Pool<Object> old = bound("mail", 1)) {
            bound("mail", 2).close();
            old.lease().release();

            assertThat(allocated("mail")).isEqualTo(1);
            assertThat(leases("mail")).isEqualTo(1);
        }
    }

    @Test
    void aClosedPoolDisplacesNothing() {
        Pool<Object> closed = pool("mail", 2);
        closed.close();
        try (Pool<Object> open = bound("mail", 1)) {
            open.lease().release();
            new MicrometerPoolMetrics(closed).bindTo(registry);

            assertThat(leases("mail")).isEqualTo(1);
        }
    }

    @Test
    void eventsAfterTheMetersHaveEndedLeaveNoneBehind() {
        Pool<Object> pool = bound("mail", 1);
        Lease<Object> straggler = pool.lease();
        CompletableFuture<Void> closed = pool.closeAsync();
        assertThat(pool.leaseAsync()).failsWithin(Duration.ofSeconds(30));
        assertEmptiesInTime(registry);
        assertThat(pool.leaseAsync()).failsWithin(Duration.ofSeconds(30));
        straggler.release();
        closed.join();

        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void metersAreRemovedThroughFiltersAndComposites() {
        CompositeMeterRegistry composite =
                new CompositeMeterRegistry(registry.config().clock()).add(registry);
        composite.config().commonTags("region", "north").meterFilter(MeterFilter.denyNameStartsWith("pool.min"));
        try (Pool<Object> pool = pool("mail", 3)) {
            new MicrometerPoolMetrics(pool).bindTo(composite);
            assertThat(allocated("mail")).isEqualTo(3);
        }
        assertEmptiesInTime(registry);
    }

    @Test
    void aRefusedBindingLeavesNothingBehind() {
        var squatter = registry.counter("pool.queued_leases", "pool", "mail");
        try (Pool<Object> pool = pool("mail", 1)) {
            assertThatIllegalArgumentException().isThrownBy(() -> new MicrometerPoolMetrics(pool).bindTo(registry));
            assertThat(registry.getMeters()).containsExactly(squatter);

            registry.remove(squatter);
            new MicrometerPoolMetrics(pool).bindTo(registry);
            assertThat(allocated("mail")).isEqualTo(1);
        }
    }

    @Test
    void metersSurviveGarbageCollectionWhenOnlyTheRegistryIsKept() {
        WeakReference<Pool<Object>> pool = new WeakReference<>(bound("mail", 2));
        awaitCollection(new WeakReference<>(new Object()));

        assertThat(allocated("mail")).isEqualTo(2);
        assertThat(registry.get("pool.created_items").functionCounter().count()).isEqualTo(2);
        pool.get().close();
    }

    @Test
    void theRegistryLetsGoOfAClosedPool() {
        WeakReference<Pool<Object>> pool = new WeakReference<>(bound("mail", 2));
        pool.get().close();

        awaitCollection(pool);
        assertThat(registry.get("pool.created_items").functionCounter().count()).isEqualTo(2);
        assertEmptiesInTime(registry);
    }

    @Test
    void aDroppedRegistryIsCollectedWithTheMetersOfItsClosedPools() {
        WeakReference<MeterRegistry> dropped = withClosedPool();

        awaitCollection(dropped);
    }

    private static WeakReference<MeterRegistry> withClosedPool() {
        MeterRegistry other = new SimpleMeterRegistry();
        try (Pool<Object> pool = pool("mail", 1)) {
            new MicrometerPoolMetrics(pool).bindTo(other);
        }
        return new WeakReference<>(other);
    }

    private static void awaitCollection(WeakReference<?> reference) {
        await().until(() -> {
            System.gc();
            return reference.refersTo(null);
        });
    }

    private static Pool<Object> pool(String name, int min) {
        return Pool.builder(Object::new).name(name).min(min).build();
    }

    private Pool<Object> bound(String name, int min) {
        Pool<Object> pool = pool(name, min);
        new MicrometerPoolMetrics(pool).bindTo(registry);
        return pool;
    }

    private double allocated(String id) {
        return registry.get("pool.items_allocated").tag("pool", id).gauge().value();
    }

    private long leases(String id) {
        return registry.get("pool.lease_wait_time").tag("pool", id).timer().count();
    }
}
