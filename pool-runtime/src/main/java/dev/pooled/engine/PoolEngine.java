package dev.pooled.engine;

import dev.pooled.ItemConsumer;
import dev.pooled.ItemFunction;
import dev.pooled.Lease;
import dev.pooled.Pool;
import dev.pooled.PoolListener;
import dev.pooled.PoolOptions;
import dev.pooled.PoolStats;
import dev.pooled.engine.core.CallerHooks;
import dev.pooled.engine.core.Fitness;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.LeaseTracker;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.Refusals;
import dev.pooled.engine.core.Rules;
import dev.pooled.engine.core.Setup;
import dev.pooled.engine.core.ThreadWaiter;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.event.Listeners;
import dev.pooled.engine.event.PoolLog;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.exec.StaticInitialiser;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.exec.WorkContext;
import dev.pooled.engine.exec.Workers;
import dev.pooled.engine.hook.CheckSpeed;
import dev.pooled.engine.hook.Hooks;
import dev.pooled.engine.hook.WorkerJobs;
import dev.pooled.engine.slot.Damage;
import dev.pooled.engine.slot.Gate;
import dev.pooled.engine.slot.IdleSlots;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One pool: the API, and the wiring of the parts behind it. No part knows this object.
 *
 * <p><b>The fast path</b> takes no lock and reads no clock. {@link Lender} and {@link Releaser} find a slot through
 * {@link IdleSlots} and change its word. They read the {@link Gate} to learn whether that is enough.
 *
 * <p><b>The slow path</b> runs under the lock of the {@link Group}. What follows from it is done after unlocking.
 *
 * <p><b>User code</b> never runs under that lock or on the timer. {@code create}, {@code isReady}, {@code prepare},
 * {@code destroy} and the continuations of waiting futures run on {@link Workers}. Only {@code reset},
 * {@code isReusableAfter}, an inline check, listeners and the user's own executor run on callers.
 */
public final class PoolEngine<T> implements Pool<T> {
    static {
        Preload.run();
    }

    private final String id;
    private final long leaseTimeout;
    private final Listeners listeners;
    private final Group<T> group;
    private final Lender<T> lender;
    private final Releaser<T> releaser;
    private final Lifecycle lifecycle;
    private final StageFollower stageFollower;

    private PoolEngine(Blueprint<T> blueprint, IdleSlots<Place<T>> idle) {
        id = blueprint.id();
        stageFollower = blueprint.stageFollower();
        PoolOptions options = blueprint.options();
        Hooks<T> hooks = blueprint.hooks();
        Environment environment = blueprint.environment();
        Rules rules = new Rules(options, hooks.checks(), hooks.resets());
        leaseTimeout = rules.leaseTimeout;

        WorkContext context = new WorkContext("pooled-" + id + "-worker");
        Workers.TaskQueue grants = environment.workers().queue(context, Workers.LIMIT);
        Workers.TaskQueue notices = environment.workers().queue(context, Workers.LIMIT);
        Gate<ThreadWaiter<T>> gate = new Gate<>();
        PoolLog log = new PoolLog(id, notices);
        boolean extraSteps = rules.checksOnLease || rules.leakThreshold != Time.NEVER;
        listeners = new Listeners(id, log, anyone -> gate.setExtraSteps(anyone || extraSteps));
        Events events = new Events(id, environment.time(), listeners, log);
        Setup<T> setup = new Setup<>(
                rules,
                new Fitness(rules, environment.time()),
                new CallerHooks(),
                environment,
                gate,
                idle,
                new Damage(),
                new LeaseTracker.Register(),
                events,
                new Refusals(id, options.maxWaiters()),
                notices);

        CheckSpeed checkSpeed = new CheckSpeed();
        StaticInitialiser initialiser = new StaticInitialiser(environment.scheduler());
        Workers hookWorkers = initialiser.before(environment.workers());
        group = new Group<>(
                setup,
                options.min(),
                options.max(),
                core -> new WorkerJobs<>(setup, core, hooks, hookWorkers, context, checkSpeed));
        Parking parking = new Parking(environment, group, initialiser);
        Deliveries deliveries = new Deliveries(blueprint.asyncExecutor(), grants, notices, events);
        LeaseCheck<T> check = new LeaseCheck<>(setup, hooks, group);
        releaser = new Releaser<>(
                id, setup, hooks, group, environment.workers().queue(context, Workers.LIMIT), deliveries);
        lender = new Lender<>(
                setup,
                check,
                releaser,
                new BlockingWaits<>(setup, group, check, checkSpeed, parking, deliveries),
                new FutureWaits<>(setup, group, releaser, deliveries, initialiser));
        lifecycle = new Lifecycle(options, setup, listeners, group, parking, deliveries);

        blueprint.listeners().forEach(listeners::add);
        // Not an error, because the annotation cannot know whether a builder will bring a strategy.
        if (!rules.checks
                && (options.inlineReadyCheck()
                        || rules.trustWindow != 0
                        || Time.nanos(options.keepAlive()) != Time.NEVER)) {
            log.warn("keepAlive, inlineReadyCheck and skipReadyCheckWithin need a PreparationStrategy", null);
        }
    }

    /** Builds a pool and fills it, as {@code failFast} says. */
    public static <T> PoolEngine<T> start(Blueprint<T> blueprint) {
        return start(blueprint, new IdleSlots<>(Time.nanos(blueprint.options().idleTimeout()) != Time.NEVER));
    }

    static <T> PoolEngine<T> start(Blueprint<T> blueprint, IdleSlots<Place<T>> idle) {
        PoolEngine<T> pool = new PoolEngine<>(blueprint, idle);
        pool.lifecycle.start();
        return pool;
    }

    /** For tests that play the part of a waiter. */
    Group<T> group() {
        return group;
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
    public <R> CompletableFuture<R> leaseAsyncAs(Function<? super TrackedLease<T>, R> wrap) {
        return lender.leaseAsync(leaseTimeout, wrap);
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
        Place<T> place = lease.place;
        long turn = lease.turn;
        T item = lease.item;
        Throwable failure = null;
        boolean stillInUse = false;
        try {
            R result = work.apply(item);
            if (result instanceof CompletionStage<?>) {
                result = stageFollower.follow(new SlotLease<>(releaser, place, turn, item), result);
                stillInUse = true;
            }
            return result;
        } catch (Throwable thrown) {
            failure = thrown;
            throw thrown;
        } finally {
            try {
                if (failure != null) {
                    releaser.workFailed(place, turn, failure);
                }
                if (!stillInUse) {
                    releaser.release(place, turn);
                }
            } catch (Error cutShort) {
                place.dropped = turn > place.dropped ? turn : place.dropped;
                place.damage.found = true;
            }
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
        return lender.<R>callAsync(work);
    }

    @Override
    public void clear() {
        lifecycle.clear();
    }

    @Override
    public CompletableFuture<Void> clearAsync() {
        return lifecycle.clearAsync();
    }

    @Override
    public CompletableFuture<Void> whenOldItemsGone() {
        return lifecycle.whenOldItemsGone();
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
        return new PoolStats(group.count());
    }

    @Override
    public boolean isClosed() {
        return group.isClosed();
    }

    @Override
    public void addListener(PoolListener listener) {
        listeners.add(listener);
    }

    @Override
    public void removeListener(PoolListener listener) {
        listeners.remove(listener);
    }

    @Override
    public void close() {
        closeWithin(options().closeTimeout());
    }

    @Override
    public void closeWithin(Duration timeout) {
        lifecycle.closeWithin(nanos(timeout));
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
