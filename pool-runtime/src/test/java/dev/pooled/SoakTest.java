package dev.pooled;

import static dev.pooled.Eventually.resultOf;
import static dev.pooled.Eventually.until;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.engine.KeyedEngine;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Every kind of caller against hooks that throw, hang and ignore interrupts. Run with {@code -Psoak}. */
@Tag("soak")
@Timeout(value = 1, unit = TimeUnit.HOURS, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SoakTest extends PoolFixture {
    private static final int ROUNDS = 10;
    private static final int PLATFORM_THREADS = 4;
    private static final int CROWD = 24;

    private final LongAdder platformLeases = new LongAdder();
    private final LongAdder virtualLeases = new LongAdder();
    private final LongAdder asyncLeases = new LongAdder();
    private final LongAdder hangs = new LongAdder();
    private final Queue<Throwable> surprises = new ConcurrentLinkedQueue<>();
    private volatile boolean running;

    /** What else goes on, twenty times a second. */
    private Runnable besides = () -> {};

    @Test
    void aHundredMillionLeasesShareNoItemLoseNoPlaceAndRetainNothing() {
        soak(100_000_000, Pool.builder(factory.withoutReset()).name(id));
    }

    @Test
    void soDoAMillionWithResetsChecksAndEveryTimedOption() {
        factory.bornReady = false;
        factory.always(Hook.IS_READY, misbehavingOneIn(2_000));
        factory.always(Hook.PREPARE, misbehavingOneIn(20));
        factory.always(Hook.RESET, misbehavingOneIn(5_000));
        soak(
                1_000_000,
                inRealTime()
                        .preparation(factory.strategy())
                        .idleTimeout(ofMillis(20))
                        .keepAlive(ofMillis(5))
                        .maxLifetime(ofMillis(500))
                        .maxUses(5_000)
                        .leakThreshold(ofMillis(200))
                        .asyncExecutor(Runnable::run));
    }

    @Test
    void soDoTenMillionOverKeysThatComeAndGoAndShareALimitWithAPlainPool() {
        SharedLimit limit = SharedLimit.of(16);
        ThreadLocal<int[]> run = ThreadLocal.withInitial(() -> new int[2]);
        // A thread keeps to a key for a while. Most are among the first few, and the rest hardly come again.
        Supplier<String> keys = () -> {
            int[] leftAndKey = run.get();
            ThreadLocalRandom random = ThreadLocalRandom.current();
            if (leftAndKey[0]-- <= 0) {
                leftAndKey[0] = random.nextInt(400);
                leftAndKey[1] = random.nextInt(random.nextInt(4) == 0 ? 1_000_000 : 12);
            }
            return "key" + leftAndKey[1];
        };
        try (Pool<CountedItem> neighbour = inRealTime()
                .min(3)
                .failFast(false)
                .limit(limit)
                .leaseTimeout(ofMillis(100))
                .build()) {
            besides = () -> leaseBlocking(neighbour, new LongAdder());
            soak(
                    10_000_000,
                    Pool.builder(new OneKey.Factory(factory))
                            .name(id)
                            .limit(limit)
                            .environment(poolThreads.environment),
                    builder -> new OverKeys<>(KeyedEngine.start(builder.blueprint(), null), keys));
            resultOf(neighbour.closeAsync());
        }
        // The factory's totals are those of both pools.
        resultOf(pool.closeAsync());
        assertThat(factory.mostExisting()).isEqualTo(16);
        endCheck.forgetPool();
    }

    private void soak(long leases, PoolBuilder<CountedItem> builder) {
        soak(leases, builder, PoolBuilder::build);
    }

    private void soak(
            long leases,
            PoolBuilder<CountedItem> builder,
            Function<PoolBuilder<CountedItem>, Pool<CountedItem>> build) {
        assertThat(VirtualThreads.AVAILABLE)
                .as("the soak needs JDK 21 or later")
                .isTrue();
        factory.always(Hook.CREATE, misbehavingOneIn(50));
        factory.always(Hook.DESTROY, misbehavingOneIn(50));
        pool = build.apply(builder.min(2)
                .max(16)
                .failFast(false)
                .leaseTimeout(ofMillis(100))
                .creationTimeout(ofMillis(20))
                .preparationTimeout(ofMillis(20)));
        endCheck.watch(pool);
        List<Long> heap = new ArrayList<>();

        for (int round = 1; round <= ROUNDS; round++) {
            runTrafficUntil(leases / ROUNDS * round);
            assertThat(surprises).isEmpty();
            assertThat(factory.violations()).isEmpty();
            awaitStat(PoolStats::leased, 0);
            heap.add(Heap.liveBytes());
            System.out.printf(
                    "Leases: %s platform, %s virtual, %s async. Hooks that hung: %s. Live heap: %d KB.%n",
                    platformLeases, virtualLeases, asyncLeases, hangs, heap.get(round - 1) / 1024);
        }

        System.out.println(pool.stats());
        assertThat(List.of(platformLeases, virtualLeases, asyncLeases, hangs)).allMatch(count -> count.sum() > 0);
        awaitStat(PoolStats::totalLeases, granted());
        assertThat(heap.get(ROUNDS - 1) - heap.get(1)).as("heap growth").isLessThan(Heap.MEGABYTE);
    }

    private long granted() {
        return platformLeases.sum() + virtualLeases.sum() + asyncLeases.sum();
    }

    private Action misbehavingOneIn(int odds) {
        return () -> {
            switch (ThreadLocalRandom.current().nextInt(4 * odds)) {
                case 0 -> throw new IOException("refused");
                case 1 -> throw new LinkageError("broken");
                case 2 -> Thread.sleep(30);
                case 3 -> {
                    hangs.increment();
                    // join() ignores interrupts.
                    new CompletableFuture<>()
                            .completeOnTimeout(null, 40, TimeUnit.MILLISECONDS)
                            .join();
                }
                default -> {}
            }
        };
    }

    private void runTrafficUntil(long total) {
        running = true;
        ExecutorService virtual = VirtualThreads.newExecutor();
        List<CompletableFuture<Void>> callers = new ArrayList<>();
        for (int i = 0; i < PLATFORM_THREADS; i++) {
            callers.add(inThread(() -> repeat(() -> leaseBlocking(platformLeases))));
        }
        callers.add(inThread(() -> repeat(() -> crowd(() -> CompletableFuture.runAsync(this::leaseBurst, virtual)))));
        callers.add(inThread(() -> repeat(() -> crowd(this::leaseAsync))));
        try {
            while (granted() < total && surprises.isEmpty()) {
                long before = granted();
                LockSupport.parkNanos(ofMillis(50).toNanos());
                disturb();
                besides.run();
                until("the pool to make progress", () -> granted() > before || !surprises.isEmpty());
            }
        } finally {
            running = false;
        }
        callers.forEach(Eventually::resultOf);
        virtual.shutdown();
    }

    private void disturb() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        if (random.nextInt(10) == 0) {
            var unused = pool.clearAsync();
        } else if (random.nextInt(10) == 0) {
            pool.resize(random.nextInt(3), random.nextInt(3, 17));
        }
    }

    private void repeat(Runnable step) {
        try {
            while (running) {
                step.run();
            }
        } catch (RuntimeException | Error surprise) {
            surprises.add(surprise);
        }
    }

    private static void crowd(Supplier<CompletableFuture<Void>> caller) {
        Stream.generate(caller).limit(CROWD).toList().forEach(Eventually::resultOf);
    }

    private void leaseBurst() {
        for (int i = 0; i < 100; i++) {
            leaseBlocking(virtualLeases);
        }
    }

    private void leaseBlocking(LongAdder count) {
        leaseBlocking(pool, count);
    }

    private static void leaseBlocking(Pool<CountedItem> from, LongAdder count) {
        try {
            use(from.lease(), count);
        } catch (LeaseTimeoutException | ItemCreationException | ItemPreparationException expected) {
            // The pool counts these.
        }
    }

    private CompletableFuture<Void> leaseAsync() {
        var future = pool.leaseAsync();
        var done = future.handle((lease, failure) -> {
            if (failure == null) {
                use(lease, asyncLeases);
            } else {
                assertThat(failure).isInstanceOfAny(PoolException.class, CancellationException.class);
            }
            return (Void) null;
        });
        if (ThreadLocalRandom.current().nextInt(10) == 0) {
            future.cancel(false);
        }
        return done;
    }

    private static void use(Lease<CountedItem> lease, LongAdder count) {
        Holding holder = new Holding(lease);
        count.increment();
        int fate = ThreadLocalRandom.current().nextInt(20_000);
        if (fate == 0) {
            holder.invalidate();
        } else if (fate < 20) {
            LockSupport.parkNanos(1);
        }
        holder.release();
        lease.release();
    }
}
