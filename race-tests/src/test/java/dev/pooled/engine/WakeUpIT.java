package dev.pooled.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Pool;
import dev.pooled.PoolOptions;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/**
 * No caller sleeps beside an idle item. In a busy pool the next release or the timer would hide a lost wake-up, so here
 * there is no timeout, and the threads stop after every few leases until all have had theirs.
 */
class WakeUpIT {
    private static final int BURSTS = RealThreads.ROUNDS / 1000;
    private static final int LEASES_PER_BURST = 3;
    private static final int THREADS = 3;

    @Test
    @SuppressWarnings("ThreadPriorityCheck") // It only makes the others more likely to find the item out.
    void everyBlockedThreadIsServedAfterTheLastRelease() throws Exception {
        runBursts(pool -> pool.run(item -> Thread.yield()));
    }

    @Test
    void everyFutureIsServedAfterTheLastRelease() throws Exception {
        runBursts(pool -> pool.leaseAsync().join().release());
    }

    private static void runBursts(Consumer<Pool<Object>> leaseAndRelease) throws Exception {
        try (Pool<Object> pool = Pool.builder(Object::new)
                .min(1)
                .max(1)
                .leaseTimeout(PoolOptions.NO_LIMIT)
                .build()) {
            CyclicBarrier everybodyServed = new CyclicBarrier(THREADS);
            long leases = RealThreads.sum(THREADS, () -> {
                for (int burst = 0; burst < BURSTS; burst++) {
                    for (int lease = 0; lease < LEASES_PER_BURST; lease++) {
                        leaseAndRelease.accept(pool);
                    }
                    everybodyServed.await(1, TimeUnit.MINUTES);
                }
                return (long) BURSTS * LEASES_PER_BURST;
            });
            assertThat(pool.stats().totalLeases()).isEqualTo(leases);
        }
    }
}
