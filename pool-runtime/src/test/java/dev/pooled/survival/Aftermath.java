package dev.pooled.survival;

import dev.pooled.ItemCreationException;
import dev.pooled.ItemFactory;
import dev.pooled.ItemPreparationException;
import dev.pooled.Lease;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** What the programs in this package demand of a pool once the JVM's trouble has passed. They have no test library. */
final class Aftermath {
    static final int MAX = 4;

    private final AtomicInteger alive = new AtomicInteger();

    PoolBuilder<Object> builder() {
        return Pool.builder(new ItemFactory<Object>() {
                    @Override
                    public Object create() {
                        Object item = new Object();
                        alive.incrementAndGet();
                        return item;
                    }

                    @Override
                    public void destroy(Object item) {
                        alive.decrementAndGet();
                    }
                })
                .max(MAX);
    }

    /** Throws unless the pool has all its capacity, its timeouts hold, and closing destroys every item once. */
    void verify(Pool<Object> pool) throws Exception {
        List<Lease<Object>> all = new ArrayList<>();
        while (all.size() < MAX) {
            try {
                all.add(pool.lease());
            } catch (ItemCreationException | ItemPreparationException lastOfTheTrouble) {
                // An attempt that began before it had passed.
            }
        }
        try {
            pool.lease(Duration.ofMillis(20));
            throw new AssertionError("more than max");
        } catch (LeaseTimeoutException expected) {
            require(pool.leaseAsync(Duration.ofMillis(20))
                    .handle((lease, failure) -> failure instanceof LeaseTimeoutException)
                    .get(1, TimeUnit.MINUTES));
        }
        all.forEach(Lease::release);
        pool.closeAsync().get(1, TimeUnit.MINUTES);
        require(alive.get() == 0);
    }

    static void require(boolean condition) {
        if (!condition) {
            throw new AssertionError();
        }
    }

    static Thread daemon(Runnable body) {
        Thread thread = new Thread(null, body, "caller", 192 << 10);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
