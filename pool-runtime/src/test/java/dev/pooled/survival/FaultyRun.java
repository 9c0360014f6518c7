package dev.pooled.survival;

import static dev.pooled.survival.OneThread.attempt;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.ItemFactory;
import dev.pooled.KeyedItemFactory;
import dev.pooled.Lease;
import dev.pooled.OverKeys;
import dev.pooled.Pool;
import dev.pooled.PoolClosedException;
import dev.pooled.PoolException;
import dev.pooled.PoolListener;
import dev.pooled.PoolOptions;
import dev.pooled.PoolStats;
import dev.pooled.SharedLimit;
import dev.pooled.engine.Blueprint;
import dev.pooled.engine.KeyedEngine;
import dev.pooled.engine.PoolEngine;
import dev.pooled.engine.SlotLease;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.hook.Hooks;
import dev.pooled.support.ClientLease;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A seeded story of one pool, which an error interrupts. Afterwards the pool must be as good as new. */
public final class FaultyRun {
    private static final int MAX = 3;
    private static final int OPERATIONS = 24;
    private static final String HOLDER = "a holder";

    private final Random random;
    private final OneThread threads = new OneThread(this::meanwhile);
    private final List<Item> items = new ArrayList<>();
    private final List<String> violations = new ArrayList<>();
    private final Deque<Lease<Item>> held = new ArrayDeque<>();
    private final Deque<CompletableFuture<?>> requests = new ArrayDeque<>();
    private final Deque<Runnable> runningWork = new ArrayDeque<>();
    private final Set<CompletableFuture<?>> cancelled = new HashSet<>();
    private final Pool<Item> pool;

    /** Holders then never release at the end, and may find their item destroyed. */
    private final boolean takesBack;

    private boolean backendWorks = true;
    private int parks;

    /** Tells one story with the error at its first step, then at its second, and so on. Returns how many it has. */
    public static long atEveryStep(int seed, boolean lasting) {
        Faults.disarm();
        PoolOptions options = options(seed);
        for (long step = 0; ; step++) {
            FaultyRun run = new FaultyRun(seed, options);
            try {
                Faults.failAt(step, lasting);
                run.play();
                Faults.disarm();
                run.verify();
            } catch (RuntimeException | AssertionError failure) {
                Throwable injected = new Throwable("step " + step + " of seed " + seed);
                Faults.where().ifPresent(injected::setStackTrace);
                failure.addSuppressed(injected);
                throw failure;
            }
            if (Faults.where().isEmpty()) {
                return step;
            }
        }
    }

    /** The bits of the seed choose the options and hooks, and whether the pool has keys, so that 128 seeds try them all. */
    private static PoolOptions options(int seed) {
        return Pool.builder(Object::new)
                .max(MAX)
                .leaseTimeout(ofSeconds(60))
                .maxLifetime((seed & 16) == 0 ? PoolOptions.NO_LIMIT : ofHours(1))
                .idleTimeout((seed & 16) == 0 ? PoolOptions.NO_LIMIT : ofSeconds(80))
                .maxLeaseTime((seed & 64) == 0 ? PoolOptions.NO_LIMIT : ofSeconds(8))
                .preparation(item -> true)
                .inlineReadyCheck((seed & 6) == 6)
                .build()
                .options();
    }

    private FaultyRun(int seed, PoolOptions options) {
        random = new Random(new SplittableRandom(seed).nextLong());
        Factory factory = (seed & 1) == 0 ? new Factory() : new ResettingFactory();
        takesBack = (seed & 64) != 0;
        boolean checks = (seed & 2) != 0;
        boolean keyed = (seed & 32) != 0;
        Blueprint<Item> blueprint = new Blueprint<>(
                "faulty",
                options,
                new Hooks<>(factory, checks ? Item::isReady : null, List.of()),
                (seed & 4) == 0 ? List.of() : List.of(new TimesLeases()),
                (seed & 8) == 0 ? null : Runnable::run,
                keyed ? SharedLimit.of(MAX) : null,
                ClientLease::holdFor,
                new Environment(new Time(threads), threads, threads));
        pool = keyed
                ? new OverKeys<>(KeyedEngine.<Integer, Item>start(blueprint, null), () -> random.nextInt(MAX + 1))
                : PoolEngine.start(blueprint);
    }

    private static final class TimesLeases implements PoolListener {
        @Override
        public void leaseEnded(String id, Duration held) {}
    }

    private void play() {
        for (int i = 0; i < OPERATIONS; i++) {
            attempt(this::anyOperation);
        }
        if (random.nextInt(4) == 0) {
            attempt(pool::close);
        }
    }

    private void anyOperation() {
        try {
            switch (random.nextInt(20)) {
                case 0, 1, 2 -> hold(pool.lease(ofMillis(1_500)));
                case 3 -> pool.tryLease().ifPresent(this::hold);
                case 4 -> pool.run(item -> item.use("run"));
                case 5 ->
                    pool.run(item -> {
                        item.broken = true;
                        throw new PoolException("the work failed");
                    });
                case 6, 7, 8 -> requests.add(pool.leaseAsync());
                case 9 -> requests.add(pool.callAsync(this::beginWork));
                case 10 -> Optional.ofNullable(requests.peekLast()).ifPresent(this::cancel);
                case 11, 12 -> endOneUse(Lease::close);
                case 13 -> endOneUse(random.nextBoolean() ? Lease::invalidate : Lease::release);
                case 14, 15 -> threads.runWorkers();
                case 16 -> threads.advance(random.nextInt(25) * Time.SECOND);
                case 17 -> pool.clear();
                case 18 -> pool.resize(random.nextInt(2), 2 + random.nextInt(MAX - 1));
                default -> backendWorks = !backendWorks || random.nextBoolean();
            }
        } catch (PoolException expected) {
            // A timeout, or a backend that is down.
        }
    }

    private void cancel(CompletableFuture<?> request) {
        cancelled.add(request);
        request.cancel(false);
    }

    /** What the rest of the world does while the test's thread waits. */
    private void meanwhile() {
        assertThat(parks++).as("parks of threads that should have timed out").isLessThan(10_000);
        threads.runWorkers();
        if (parks % 4 == 2) {
            attempt(() -> endOneUse(Lease::close));
        } else if (parks % 2 == 1) {
            threads.advance(Time.SECOND);
        }
    }

    /** Its item is taken without a call, because what the user's own call of {@code get} throws is not the pool's loss. */
    private void hold(Lease<Item> lease) {
        held.add(lease);
        ((SlotLease<Item>) lease).item.enter(HOLDER);
    }

    private CompletableFuture<Object> beginWork(Item item) {
        item.use("async work");
        CompletableFuture<Object> stage = new CompletableFuture<>();
        runningWork.add(() -> stage.complete(null));
        return stage;
    }

    @SuppressWarnings("unchecked") // Only leaseAsync yields leases.
    private void endOneUse(Consumer<Lease<Item>> how) {
        for (Iterator<CompletableFuture<?>> each = requests.iterator(); each.hasNext(); ) {
            CompletableFuture<?> request = each.next();
            if (request.isDone() && !request.isCompletedExceptionally() && request.join() instanceof Lease<?> lease) {
                each.remove();
                hold((Lease<Item>) lease);
            }
        }
        if (!runningWork.isEmpty()) {
            runningWork.remove().run();
        } else if (!held.isEmpty()) {
            Lease<Item> lease = held.remove();
            ((SlotLease<Item>) lease).item.user = null;
            how.accept(lease);
        }
    }

    private void verify() {
        backendWorks = true;
        // Only the timer and the holders act here: any other call would set off the repair that is being tested.
        for (int second = 0; second < 70; second++) {
            endOneUse(takesBack ? leaked -> {} : Lease::close);
            threads.runWorkers();
            threads.advance(Time.SECOND);
        }
        assertThat(held).isEmpty();
        // A cancel that threw may leave its future open, and so may a stage whose own thread had no stack left.
        cancelled.forEach(given -> requests.removeIf(given::equals));
        assertThat(requests.stream().filter(request -> !request.isDone()).count())
                .as("futures without an outcome")
                .isLessThanOrEqualTo(isInAsyncWork() ? 1 : 0);
        assertThat(pool.stats()).returns(0, PoolStats::queued).returns(0, PoolStats::leased);
        if (!pool.isClosed()) {
            verifyCapacityAndTimeouts();
        }
        CompletableFuture<Void> closed = pool.closeAsync();
        threads.runWorkers();
        assertThat(closed).isCompleted();
        assertThat(items).allMatch(item -> item.destructions == 1, "destroyed once");
        assertThat(violations).isEmpty();
        assertThat(pool.stats().totalDestroyed()).isEqualTo(items.size());
    }

    private static boolean isInAsyncWork() {
        return Faults.where().stream()
                .flatMap(Stream::of)
                .anyMatch(frame -> frame.getClassName().endsWith(".AsyncCall"));
    }

    private void verifyCapacityAndTimeouts() {
        try {
            pool.resize(0, MAX);
        } catch (PoolClosedException closeWasCutShort) {
            return;
        }
        List<Lease<Item>> all = Stream.generate(pool::lease).limit(MAX).toList();
        CompletableFuture<?> oneTooMany = pool.leaseAsync(ofSeconds(2));
        threads.advance(2 * Time.SECOND);
        threads.runWorkers();
        assertThat(oneTooMany).isCompletedExceptionally();
        all.forEach(Lease::release);
    }

    private final class Item {
        String user;
        boolean broken;
        int destructions;

        void enter(String newUser) {
            if (takesBack
                    && (newUser.equals("destroy")
                            ? HOLDER.equals(user)
                            : destructions > 0 && (newUser.equals(HOLDER) || newUser.equals("async work")))) {
                return;
            }
            if (user != null || destructions > 0 || (broken && !newUser.equals("destroy"))) {
                violations.add(newUser + " got an item that was broken, destroyed, or with " + user);
            }
            user = newUser;
        }

        void use(String who) {
            enter(who);
            user = null;
        }

        boolean isReady() {
            use("isReady");
            return backendWorks;
        }
    }

    private class Factory implements ItemFactory<Item>, KeyedItemFactory<Integer, Item> {
        @Override
        public Item create(Integer key) throws IOException {
            return create();
        }

        @Override
        public Item create() throws IOException {
            if (!backendWorks) {
                throw new IOException("refused");
            }
            if (items.stream().filter(item -> item.destructions == 0).count() >= MAX) {
                violations.add("more than max");
            }
            Item item = new Item();
            items.add(item);
            return item;
        }

        @Override
        public void destroy(Item item) {
            item.use("destroy");
            item.destructions++;
        }
    }

    private final class ResettingFactory extends Factory {
        @Override
        public void reset(Item item) {
            item.use("reset");
        }
    }
}
