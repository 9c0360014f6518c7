package dev.pooled.survival;

import dev.pooled.ItemCreationException;
import dev.pooled.ItemPreparationException;
import dev.pooled.Lease;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.PoolListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.logging.LogManager;

/** Overflows the stack inside leases and releases, at one depth after another, from a pool's first use on. */
final class OverflowingProgram {
    private static final int ROUNDS = 10;

    private final Pool<Object> pool;
    private final Consumer<Pool<Object>> use;

    private OverflowingProgram(Pool<Object> pool, Consumer<Pool<Object>> use) {
        this.pool = pool;
        this.use = use;
    }

    public static void main(String[] args) throws Exception {
        LogManager.getLogManager().reset();
        List<UnaryOperator<PoolBuilder<Object>>> setUps = List.of(
                builder -> builder,
                builder -> builder.preparation(item -> true),
                builder ->
                        builder.preparation(item -> true).inlineReadyCheck(true).maxUses(3),
                builder -> builder.listener(new PoolListener() {}).leakThreshold(Duration.ofHours(1)));
        List<Consumer<Pool<Object>>> uses = List.of(
                pool -> pool.run(item -> {}),
                pool -> pool.run(item -> descend(20, null)),
                pool -> {
                    try (Lease<Object> lease = pool.lease()) {
                        lease.get();
                    }
                },
                pool -> pool.lease().invalidate());
        int overflows = 0;
        for (UnaryOperator<PoolBuilder<Object>> setUp : setUps) {
            for (Consumer<Pool<Object>> use : uses) {
                Aftermath aftermath = new Aftermath();
                Pool<Object> pool = setUp.apply(aftermath.builder()).build();
                overflows += new OverflowingProgram(pool, use).overflow();
                aftermath.verify(pool);
            }
        }
        System.out.println("survived " + overflows + " overflows");
    }

    private int overflow() throws InterruptedException {
        AtomicInteger overflows = new AtomicInteger();
        for (int round = 0; round < ROUNDS; round++) {
            int padding = round;
            Aftermath.daemon(() -> descend(padding, () -> overflows.addAndGet(climb())))
                    .join();
        }
        return overflows.get();
    }

    private static int descend(int frames, Runnable then) {
        if (frames == 0 && then != null) {
            then.run();
        }
        return frames == 0 ? 0 : 1 + descend(frames - 1, then);
    }

    /** Goes to the end of the stack, and tries the pool at every depth on the way back until it has room. */
    @SuppressWarnings("InfiniteRecursion")
    private int climb() {
        int overflows = 0;
        try {
            overflows = climb();
            if (overflows >= 0) {
                return overflows;
            }
        } catch (StackOverflowError end) {
            // This is the deepest frame.
        }
        try {
            use.accept(pool);
            return -overflows;
        } catch (Error | ItemCreationException | ItemPreparationException overflow) {
            return overflows - 1;
        }
    }
}
