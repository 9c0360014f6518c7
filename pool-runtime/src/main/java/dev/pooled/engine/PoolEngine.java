package dev.pooled.engine;

import dev.pooled.ItemConsumer;
import dev.pooled.ItemFactory;
import dev.pooled.ItemFunction;
import dev.pooled.Lease;
import dev.pooled.Pool;
import dev.pooled.PoolListener;
import dev.pooled.PoolOptions;
import dev.pooled.PoolStats;
import dev.pooled.PreparationStrategy;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One pool: its parts, and the API in front of them.
 *
 * <p><b>The fast path</b> takes no lock and reads no clock. {@link Lender} finds a slot through {@link IdleSlots} and
 * changes its {@link SlotWord}, where the states and their transitions are. It reads the {@link Gate} to learn whether
 * that is enough.
 *
 * <p><b>The slow path</b> runs under the one {@link PoolLock}, which guards {@link WaitQueue}, {@link Slots},
 * {@link Hooks}, {@link Provisioner}, {@link Backoff}, {@link Milestones} and {@link Upkeep}. Every change there ends in
 * {@link Dispatcher#settle}. What follows from it is an {@link Errand}, performed after unlocking. The monitors of
 * {@link Lane}, {@link Alarm} and {@link Hook} may be taken under that lock, never the other way round.
 *
 * <p><b>User code</b> never runs under the lock or on the {@link Timer}. {@code create}, {@code isReady},
 * {@code prepare}, {@code destroy} and the continuations of waiting futures run on {@link Workers}. Only {@code reset},
 * {@code isReusableAfter}, an inline check, listeners and the user's own executor run on callers.
 */
public final class PoolEngine<T> implements Pool<T> {
    final ItemFactory<T> factory;
    final Time time;
    final Rules rules;
    final Gate gate = new Gate();
    final IdleSlots<T> idle;
    final Lender<T> lender;
    final PoolLock lock = new PoolLock();
    final WaitQueue<T> waiters = new WaitQueue<>();
    final Backoff backoff = new Backoff();
    final Slots<T> slots = new Slots<>(this);
    final Hooks<T> hooks = new Hooks<>(this);
    final Milestones milestones = new Milestones(this);
    final Provisioner<T> provisioner = new Provisioner<>(this, slots, hooks, backoff);
    final Dispatcher<T> dispatcher;
    final Deliveries<T> deliveries;
    final Upkeep<T> upkeep;
    final Timer timer;
    final Workers workers;
    final Events events;
    final Reports reports;

    private final String id;
    private final long leaseTimeout;
    private final @Nullable PreparationStrategy<T> preparation;
    private final Lifecycle<T> lifecycle;

    private PoolEngine(Blueprint<T> blueprint) {
        id = blueprint.id();
        factory = blueprint.factory();
        preparation = blueprint.preparation();
        time = new Time(blueprint.clock());
        rules = new Rules(blueprint, time);
        leaseTimeout = rules.leaseTimeout;
        idle = new IdleSlots<>(rules.idleTimeout != Time.NEVER);
        lender = new Lender<>(this, factory, rules, gate, idle);
        dispatcher = new Dispatcher<>(this, lock, waiters, rules);
        deliveries = new Deliveries<>(this, blueprint.asyncExecutor());
        upkeep = new Upkeep<>(this, rules);
        PoolThreads threads = new PoolThreads(id);
        timer = new Timer(this, time, threads);
        workers = new Workers(threads);
        events = new Events(this, id);
        reports = new Reports(this, id, rules.maxWaiters);
        lifecycle = new Lifecycle<>(this, blueprint.options());
    }

    /** Builds a pool and fills it, as {@code failFast} says. */
    public static <T> PoolEngine<T> start(Blueprint<T> blueprint) {
        PoolEngine<T> pool = new PoolEngine<>(blueprint);
        pool.events.updateGate();
        blueprint.listeners().forEach(pool::addListener);
        PoolOptions options = blueprint.options();
        // Not an error, because the annotation cannot know whether a builder will bring a strategy.
        if (!pool.rules.checks
                && (options.inlineReadyCheck()
                        || pool.rules.trustWindow != 0
                        || Time.nanos(options.keepAlive()) != Time.NEVER)) {
            pool.events.warn("keepAlive, inlineReadyCheck and skipReadyCheckWithin need a PreparationStrategy", null);
        }
        pool.lifecycle.start();
        return pool;
    }

    PreparationStrategy<T> preparation() {
        return Objects.requireNonNull(preparation);
    }

    @Override
    public SlotLease<T> lease() {
        return lender.lease(leaseTimeout);
    }

    @Override
    public Lease<T> lease(Duration timeout) {
        return lender.lease(nanos(timeout));
    }

    @Override
    public CompletableFuture<Lease<T>> leaseAsync() {
        return leaseAsyncAs(lease -> lease);
    }

    @Override
    public CompletableFuture<Lease<T>> leaseAsync(Duration timeout) {
        return lender.leaseAsync(nanos(timeout), lease -> lease);
    }

    /** Like {@link #leaseAsync()}, but the future that can be cancelled safely holds the lease in another form. */
    public <R> CompletableFuture<R> leaseAsyncAs(Function<? super SlotLease<T>, R> dress) {
        return lender.leaseAsync(leaseTimeout, dress);
    }

    private static long nanos(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("timeout must not be negative, but is " + timeout);
        }
        return Time.nanos(timeout);
    }

    @Override
    public Optional<Lease<T>> tryLease() {
        return lender.tryLease();
    }

    @Override
    public <R extends @Nullable Object, X extends Exception> R call(ItemFunction<T, R, X> work) throws X {
        Objects.requireNonNull(work, "work");
        SlotLease<T> lease = lease();
        // On JDK 17, using the lease itself in a handler would have it allocated.
        Slot<T> slot = lease.slot();
        long word = lease.word();
        try {
            return work.apply(lease.item());
        } catch (Throwable failure) {
            lender.workFailed(slot, word, failure);
            throw failure;
        } finally {
            lender.release(slot, word);
        }
    }

    @Override
    public <X extends Exception> void run(ItemConsumer<T, X> work) throws X {
        Objects.requireNonNull(work, "work");
        this.<Boolean, X>call(item -> {
            work.accept(item);
            return Boolean.TRUE;
        });
    }

    @Override
    public <R extends @Nullable Object> CompletableFuture<R> callAsync(
            Function<? super T, ? extends CompletionStage<R>> work) {
        Objects.requireNonNull(work, "work");
        return Stages.<T, R>call(leaseAsyncAs(lease -> lease), work);
    }

    @Override
    public void clear() {
        lifecycle.clear().await();
    }

    @Override
    public CompletableFuture<Void> clearAsync() {
        return lifecycle.clear().toFuture();
    }

    @Override
    public void resize(int min, int max) {
        lifecycle.resize(min, max);
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public PoolOptions options() {
        return lifecycle.options();
    }

    @Override
    public PoolStats stats() {
        return reports.stats();
    }

    @Override
    public boolean isClosed() {
        return lifecycle.isClosed();
    }

    @Override
    public void addListener(PoolListener listener) {
        events.add(listener);
    }

    @Override
    public void removeListener(PoolListener listener) {
        events.remove(listener);
    }

    @Override
    public void close() {
        lifecycle.close();
    }

    @Override
    public CompletableFuture<Void> closeAsync() {
        return lifecycle.closeAsync();
    }

    @Override
    public String toString() {
        return "Pool " + id;
    }
}
