package dev.pooled.engine;

import dev.pooled.PoolOptions;
import dev.pooled.engine.core.Goal;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.Refusal;
import dev.pooled.engine.core.Refusals;
import dev.pooled.engine.core.Rules;
import dev.pooled.engine.core.Setup;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.event.Listeners;
import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Time;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;

/** What changes the pool as a whole: start, clear, resize and close. */
final class Lifecycle {
    private final Rules rules;
    private final Time time;
    private final Scheduler scheduler;
    private final Events events;
    private final Refusals refusals;
    private final Listeners listeners;
    private final Group<?> group;
    private final Parking parking;
    private final Deliveries deliveries;

    /** Written under this object's monitor. */
    private volatile PoolOptions options;

    Lifecycle(
            PoolOptions options,
            Setup<?> setup,
            Listeners listeners,
            Group<?> group,
            Parking parking,
            Deliveries deliveries) {
        this.options = options;
        this.rules = setup.rules();
        this.time = setup.environment().time();
        this.scheduler = setup.environment().scheduler();
        this.events = setup.events();
        this.refusals = setup.refusals();
        this.listeners = listeners;
        this.group = group;
        this.parking = parking;
        this.deliveries = deliveries;
    }

    PoolOptions options() {
        return options;
    }

    void start() {
        try {
            if (options.failFast()) {
                await(group.fill(waking()));
            } else {
                group.settle(false);
            }
        } catch (RuntimeException | Error failure) {
            closeWithin(rules.closeTimeout);
            throw failure;
        }
    }

    void clear() {
        await(group.clear(waking()));
    }

    CompletableFuture<Void> clearAsync() {
        return toFuture(group::clear);
    }

    CompletableFuture<Void> whenOldItemsGone() {
        return toFuture(group::drain);
    }

    synchronized void resize(int min, int max) {
        PoolOptions resized = options.withSize(min, max);
        if (!group.resize(min, max)) {
            throw refusals.closed.toException();
        }
        options = resized;
    }

    void closeWithin(long timeout) {
        Goal empty = close(timeout, waking());
        boolean interrupted = !tryAwait(empty);
        // An interrupt ends the wait for holders. Idle items must not be left to daemons that a JVM's exit would stop.
        Goal awaited = interrupted ? group.finishDestroying(Math.max(0, empty.deadline - time.now()), waking()) : empty;
        while (!tryAwait(awaited)) {
            Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        awaited.refusal()
                .ifPresent(timedOut -> events.warn(
                        "close stopped waiting; the remaining items are destroyed when they return",
                        timedOut.toException()));
    }

    CompletableFuture<Void> closeAsync() {
        return toFuture(whenEnded -> close(Time.NEVER, whenEnded));
    }

    private Goal close(long timeout, Consumer<Goal> whenEnded) {
        Goal empty = group.close(timeout, whenEnded);
        listeners.tellOfClose();
        return empty;
    }

    private static Consumer<Goal> waking() {
        Thread caller = Thread.currentThread();
        return goal -> LockSupport.unpark(caller);
    }

    private void await(Goal goal) {
        Optional<Refusal> refusal = tryAwait(goal) ? goal.refusal() : Optional.of(refusals.interrupted(goal.name));
        if (refusal.isPresent()) {
            throw refusal.get().toException();
        }
    }

    /** Returns false if the thread is interrupted, and leaves it so. */
    private boolean tryAwait(Goal goal) {
        if (!goal.hasEnded()) {
            deliveries.beforeBlocking();
        }
        while (!goal.hasEnded()) {
            if (Thread.currentThread().isInterrupted()) {
                return false;
            }
            parking.park(goal.deadline);
        }
        return true;
    }

    /** Returns a future of the user's own, whose continuations run on a worker. */
    private CompletableFuture<Void> toFuture(Function<Consumer<Goal>, Goal> pursue) {
        CompletableFuture<Void> future = new CompletableFuture<>();
        Goal goal = pursue.apply(ended -> deliveries.deliverNotice(() -> complete(future, ended.refusal())));
        if (goal.hasEnded()) {
            complete(future, goal.refusal());
        } else if (!scheduler.isRunning()) {
            complete(future, Optional.of(refusals.noTimer));
        }
        return future;
    }

    private static void complete(CompletableFuture<Void> future, Optional<Refusal> refusal) {
        refusal.ifPresentOrElse(
                refused -> future.completeExceptionally(refused.toException()), () -> future.complete(null));
    }
}
