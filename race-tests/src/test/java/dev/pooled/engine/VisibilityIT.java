package dev.pooled.engine;

import static dev.pooled.engine.RealThreads.ROUNDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.ItemFactory;
import dev.pooled.Lease;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/**
 * Release happens-before the next lease. Threads count their leases in the plain fields of one item, and nothing but the
 * pool orders those writes. A fault shows best on weakly ordered processors such as ARM.
 */
class VisibilityIT {
    private static final int THREADS = 2;

    /**
     * One count, with copies on other cache lines. A line that the holder writes without having read it is slow to
     * arrive, and that is the write which a release without a barrier overtakes.
     */
    private static final class Tally {
        private static final int STRIDE = 1000;
        private final long[] copies = new long[4 * STRIDE];
        private long count;

        void increment() {
            count = count() + 1;
            for (int at = STRIDE; at < copies.length; at += STRIDE) {
                copies[at] = count;
            }
        }

        long count() {
            if (copies[copies.length - STRIDE] != count) {
                throw new AssertionError("Only some writes of the previous holder are visible");
            }
            return count;
        }
    }

    @Test
    void theNextHolderSeesEveryWriteWhenItFindsTheItemIdle() throws Exception {
        countLeases(Pool.builder(Tally::new), ROUNDS, 1, VisibilityIT::tryIncrement);
    }

    @Test
    void theNextHolderSeesEveryWriteOfReset() throws Exception {
        ItemFactory<Tally> resetting = new ItemFactory<>() {
            @Override
            public Tally create() {
                return new Tally();
            }

            @Override
            public void reset(Tally tally) {
                tally.increment();
            }
        };
        countLeases(Pool.builder(resetting), ROUNDS, 2, VisibilityIT::tryIncrement);
    }

    @Test
    void aBlockedThreadSeesEveryWriteOfTheHolderBefore() throws Exception {
        countLeases(Pool.builder(Tally::new).fair(true), ROUNDS / 200, 1, pool -> {
            pool.run(Tally::increment);
            return true;
        });
    }

    @Test
    void aContinuationSeesEveryWriteOfTheHolderBefore() throws Exception {
        countLeases(
                Pool.builder(Tally::new),
                ROUNDS / 200,
                1,
                pool -> pool.callAsync(tally -> {
                            tally.increment();
                            return CompletableFuture.completedFuture(true);
                        })
                        .join());
    }

    private static boolean tryIncrement(Pool<Tally> pool) {
        try (Lease<Tally> lease = pool.tryLease().orElse(null)) {
            if (lease != null) {
                lease.get().increment();
            }
            return lease != null;
        }
    }

    private static void countLeases(
            PoolBuilder<Tally> builder, int rounds, int incrementsPerLease, Predicate<Pool<Tally>> attempt)
            throws Exception {
        try (Pool<Tally> pool = builder.min(1).max(1).build()) {
            long leases = RealThreads.sum(THREADS, () -> {
                long own = 0;
                for (int round = 0; round < rounds; round++) {
                    own += attempt.test(pool) ? 1 : 0;
                }
                return own;
            });
            assertThat(pool.call(Tally::count)).isPositive().isEqualTo(leases * incrementsPerLease);
        }
    }
}
