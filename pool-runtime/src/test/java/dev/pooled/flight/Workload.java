package dev.pooled.flight;

import dev.pooled.Lease;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.Pool;
import dev.pooled.PreparationStrategy;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Causes one creation, one preparation, one timeout and one wait. It uses nothing but the pool and java.base. */
public final class Workload {
    static final Duration TIMEOUT = Duration.ofMillis(5);

    private Workload() {}

    public static void main(String[] args) {
        try (Pool<AtomicBoolean> pool = start()) {
            use(pool);
            System.out.println("leases: " + pool.stats().totalLeases());
            System.out.println("timeouts: " + pool.stats().leaseExceptions());
        }
    }

    static Pool<AtomicBoolean> start() {
        return Pool.builder(AtomicBoolean::new)
                .name("recorded")
                .min(1)
                .max(1)
                .skipReadyCheckWithin(Duration.ofDays(1))
                .preparation(new PreparationStrategy<>() {
                    @Override
                    public boolean isReady(AtomicBoolean item) {
                        return item.get();
                    }

                    @Override
                    public void prepare(AtomicBoolean item) {
                        item.set(true);
                    }
                })
                .build();
    }

    static void use(Pool<AtomicBoolean> pool) {
        Lease<AtomicBoolean> held = pool.lease();
        CompletableFuture<Lease<AtomicBoolean>> waiter = pool.leaseAsync();
        try {
            pool.lease(TIMEOUT).release();
        } catch (LeaseTimeoutException expected) {
            held.release();
        }
        waiter.join().release();
    }
}
