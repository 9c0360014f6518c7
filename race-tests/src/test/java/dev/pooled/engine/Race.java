package dev.pooled.engine;

import dev.pooled.KeyedPool;
import dev.pooled.Lease;
import dev.pooled.Limits;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.PoolOptions;
import dev.pooled.engine.core.Partition;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.ThreadWaiter;
import dev.pooled.engine.exec.Clock;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.hook.Hooks;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.support.ClientLease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** One run of a race: a full pool, what its threads do to it at the same time, and what must be true afterwards. */
final class Race implements Clock {
    static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** What sends a pool down another path than the default one. */
    enum Trait {
        RESETS,
        CHECKS_INLINE,
        FAIR,
        /** Has an idle timeout, so a missed hint leads to the stack and not to the neighbour. */
        SHRINKS,
        /** Completes futures on the releasing thread. */
        DELIVERS_INLINE,
        /** Its clock runs so fast that every blocked thread is owed a hand-over. Otherwise it stands still. */
        WAITERS_AGE,
        /** Has a {@code maxLeaseTime}. */
        TAKES_BACK,
        /** The pool is {@link #keyed}, and starts empty. */
        KEYED,
        /** The keyed pool is under a shared limit, of which {@link #pool} holds every place at first. */
        SHARES_A_LIMIT
    }

    final PoolEngine<Item> pool;

    /** Null unless a trait asks for it. */
    final KeyedPool<String, Item> keyed;

    final int places;
    final ManualThreads background = new ManualThreads();
    final IdleSlots<Place<Item>> idle;
    final Partition<Item> partition;
    final Item.Factory factory;
    final List<Lease<Item>> held = new ArrayList<>();

    private final List<CompletableFuture<?>> asked = new ArrayList<>();
    private final long clockStep;
    private long now;
    private List<Runnable> threads = List.of();
    private Runnable firstExpectation = () -> {};
    private Runnable expectation = () -> {};

    Race(int items, List<Trait> traits) {
        factory = traits.contains(Trait.RESETS) ? new Item.ResettingFactory() : new Item.Factory();
        clockStep = traits.contains(Trait.WAITERS_AGE) ? Duration.ofMillis(10).toNanos() : 0;
        PoolBuilder<Item> options = Pool.builder(factory)
                .leaseTimeout(TIMEOUT)
                .fair(traits.contains(Trait.FAIR))
                .inlineReadyCheck(traits.contains(Trait.CHECKS_INLINE))
                .max(items)
                .maxLeaseTime(traits.contains(Trait.TAKES_BACK) ? TIMEOUT : PoolOptions.NO_LIMIT)
                .idleTimeout(traits.contains(Trait.SHRINKS) ? Duration.ofDays(1) : PoolOptions.NO_LIMIT);
        idle = new IdleSlots<>(traits.contains(Trait.SHRINKS));
        Blueprint<Item> blueprint = new Blueprint<>(
                "race",
                // An empty pool has no threads, and needs no closing.
                options.build().options(),
                new Hooks<>(factory, traits.contains(Trait.CHECKS_INLINE) ? Race::isReady : null, List.of()),
                List.of(),
                traits.contains(Trait.DELIVERS_INLINE) ? Runnable::run : null,
                traits.contains(Trait.SHARES_A_LIMIT) ? Limits.of(items, this::nanoTime) : null,
                ClientLease::holdFor,
                new Environment(new Time(this), background, background));
        pool = PoolEngine.start(blueprint, idle);
        partition = pool.partition();
        places = items;
        keyed = traits.contains(Trait.KEYED) ? KeyedEngine.start(blueprint, null) : null;
        if (keyed == null || traits.contains(Trait.SHARES_A_LIMIT)) {
            pool.resize(items, items);
        }
        background.runWorkers();
    }

    private static boolean isReady(Item item) {
        item.enter("isReady");
        letOthersRun();
        item.leave();
        return true;
    }

    @Override
    public long nanoTime() {
        now += clockStep;
        return now;
    }

    /** Time does not pass while a thread is parked, so a forgotten one shows as a deadlock. */
    @Override
    public void park(long nanos) {
        LockSupport.park();
    }

    /** Does nothing, but is one of the {@link SwitchPoints}. */
    static void letOthersRun() {}

    void threads(Runnable... bodies) {
        threads = List.of(bodies);
    }

    List<Runnable> threads() {
        return threads;
    }

    /** Adds to what {@link EndCheck} demands of every race. It runs once the workers have nothing left to do. */
    void afterwards(Runnable assertions) {
        expectation = assertions;
    }

    /** Like {@link #afterwards}, but it runs as soon as the threads have ended. */
    void beforeAnythingElse(Runnable assertions) {
        firstExpectation = assertions;
    }

    Runnable firstExpectation() {
        return firstExpectation;
    }

    /** Queues a blocked thread that never runs, so that a race can tell whether it was woken. */
    ThreadWaiter<Item> queueAbsentThread() {
        ThreadWaiter<Item> waiter = new ThreadWaiter<>(0, Time.NEVER, null, true);
        partition.join(waiter, null, null, 0);
        return waiter;
    }

    Runnable expectation() {
        return expectation;
    }

    /** Starts to use a lease. Unless that ends sooner, it must still be good after the race. */
    Lease<Item> hold(Lease<Item> lease) {
        lease.get().enter("a holder");
        held.add(lease);
        return lease;
    }

    /** Takes an item that must be there, and holds it. */
    Lease<Item> take() {
        return hold(pool.lease(Duration.ZERO));
    }

    /** Stops using a lease, which may then be ended in any way. */
    Lease<Item> finish(Lease<Item> lease) {
        lease.get().leave();
        held.remove(lease);
        return lease;
    }

    void release(Lease<Item> lease) {
        finish(lease).release();
    }

    void useAndRelease(Lease<Item> lease) {
        release(hold(lease));
    }

    /** Asks for a lease, and holds it from the moment that the future has one. */
    CompletableFuture<Lease<Item>> ask() {
        CompletableFuture<Lease<Item>> future = pool.leaseAsync();
        future.thenAccept(this::hold);
        asked.add(future);
        return future;
    }

    boolean isAnybodyWaiting() {
        return asked.stream().anyMatch(future -> !future.isDone());
    }

    /** The same, for an item of this key. */
    CompletableFuture<Lease<Item>> ask(String key) {
        CompletableFuture<Lease<Item>> future = keyed.leaseAsync(key);
        asked.add(future);
        future.thenAccept(this::hold);
        return future;
    }

    /** Has an item made for this key, and holds it. */
    Lease<Item> take(String key) {
        CompletableFuture<Lease<Item>> future = ask(key);
        background.runWorkers();
        return future.getNow(null);
    }

    /** Lets enough time pass for any busy key to be called on to yield. */
    void endTurns() {
        now += Duration.ofMillis(250).toNanos();
        background.runTimer();
    }

    /** Has the pool see the leases that are out, and then lets {@code maxLeaseTime} pass for them. */
    void outlastLeases() {
        for (int sweep = 0; sweep < 2; sweep++) {
            now += TIMEOUT.toNanos();
            partition.run();
        }
    }

    /** Lets the lease timeout pass for everybody who waits now. */
    void timeOut() {
        now += TIMEOUT.toNanos();
        background.runTimer();
    }
}
