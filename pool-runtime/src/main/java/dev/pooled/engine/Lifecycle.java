package dev.pooled.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.pooled.PoolOptions;
import dev.pooled.engine.core.Common;
import dev.pooled.engine.core.Goal;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.Refusal;
import dev.pooled.engine.core.Refusals;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.event.Listeners;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.share.Total;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** What changes the pool as a whole: start, clear, resize, suspend and close. Each is done to all partitions at once. */
final class Lifecycle {
    /** How often a pool without partitions looks whether its shared limit has answered. */
    private static final long LIMIT_POLL = 5 * Time.MILLISECOND;

    private final Common<?> common;
    private final Supplier<List<Group<?>>> groups;
    private final Time time;
    private final Events events;
    private final Refusals refusals;
    private final Listeners listeners;
    private final Parking parking;
    private final Deliveries deliveries;

    private volatile boolean closed;

    /** A goal, and the partition that pursues it. */
    private record Pursuit(Group<?> group, Goal goal) {}

    /** Sets a partition a goal, and says whom to tell of its end. */
    @FunctionalInterface
    private interface Aim {
        Goal set(Group<?> group, Consumer<Goal> whenEnded);
    }

    Lifecycle(
            Common<?> common,
            Supplier<List<Group<?>>> groups,
            Events events,
            Refusals refusals,
            Listeners listeners,
            Parking parking,
            Deliveries deliveries) {
        this.common = common;
        this.groups = groups;
        this.time = common.environment.time();
        this.events = events;
        this.refusals = refusals;
        this.listeners = listeners;
        this.parking = parking;
        this.deliveries = deliveries;
    }

    boolean isClosed() {
        return closed;
    }

    void start(Group<?> only) {
        start(() -> fill(only));
        only.settle(false);
    }

    void startWithoutKeys() {
        start(() -> {
            Total total = Objects.requireNonNull(common.total);
            while (total.terms().pending()) {
                if (Thread.currentThread().isInterrupted()) {
                    throw refusals.interrupted("the shared limit").toException();
                }
                time.park(LIMIT_POLL);
            }
            Throwable failure = total.terms().failure();
            if (failure != null) {
                throw refusals.limitFailed(failure).toException();
            }
        });
    }

    private void start(Runnable awaitReady) {
        try {
            if (common.total != null) {
                common.total.look();
            }
            if (common.options.failFast()) {
                awaitReady.run();
            }
        } catch (RuntimeException | Error failure) {
            closeWithin(common.rules.closeTimeout);
            throw failure;
        }
    }

    void fill(Group<?> group) {
        await(pursue(List.of(group), Group::fill));
    }

    void clear() {
        clear(groups.get());
    }

    void clear(List<Group<?>> some) {
        if (common.closing) {
            throw refusals.closed.toException();
        }
        await(pursue(some, Group::clear));
    }

    CompletableFuture<Void> clearAsync() {
        return clearAsync(groups.get());
    }

    CompletableFuture<Void> clearAsync(List<Group<?>> some) {
        return common.closing
                ? CompletableFuture.failedFuture(refusals.closed.toException())
                : toFuture(some, Group::clear);
    }

    CompletableFuture<Void> whenOldItemsGone() {
        return toFuture(groups.get(), Group::drain);
    }

    void resize(UnaryOperator<PoolOptions> change) {
        Total total = common.total;
        synchronized (this) {
            PoolOptions resized = change.apply(common.options);
            if (common.closing) {
                throw refusals.closed.toException();
            }
            if (total != null) {
                total.resize(resized.max());
            }
            common.options = resized;
        }
        groups.get().forEach(Group::resized);
        if (total != null) {
            total.look();
        }
    }

    CompletableFuture<Void> suspend() {
        common.suspended = true;
        return toFuture(groups.get(), (group, whenEnded) -> group.empty(common.rules.closeTimeout, whenEnded));
    }

    void resume() {
        common.suspended = false;
        groups.get().forEach(group -> group.settle(false));
    }

    void retryCreation() {
        if (!common.rules.keyed) {
            groups.get().forEach(Group::retryCreation);
        }
    }

    void closeWithin(long timeout) {
        long deadline = Time.after(time.now(), timeout);
        List<Pursuit> emptying =
                pursue(beginClosing(), (group, whenEnded) -> group.empty(timeUntil(deadline), whenEnded));
        finishClosing();
        boolean interrupted = !tryAwait(emptying);
        // An interrupt ends the wait for holders. Idle items must not be left to daemons that a JVM's exit would stop.
        List<Pursuit> awaited = interrupted
                ? pursue(groups.get(), (group, whenEnded) -> group.finishDestroying(timeUntil(deadline), whenEnded))
                : emptying;
        while (!tryAwait(awaited)) {
            Thread.interrupted();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        firstRefusal(awaited)
                .ifPresent(timedOut -> events.warn(
                        "close stopped waiting; the remaining items are destroyed when they return",
                        timedOut.toException()));
    }

    private long timeUntil(long deadline) {
        return deadline == Time.NEVER ? Time.NEVER : Math.max(0, deadline - time.now());
    }

    CompletableFuture<Void> closeAsync() {
        CompletableFuture<Void> emptied =
                toFuture(beginClosing(), (group, whenEnded) -> group.empty(Time.NEVER, whenEnded));
        finishClosing();
        return emptied;
    }

    private List<Group<?>> beginClosing() {
        common.close();
        return groups.get();
    }

    private void finishClosing() {
        closed = true;
        listeners.tellOfClose();
    }

    private static List<Pursuit> pursue(List<Group<?>> some, Aim aim) {
        Thread caller = Thread.currentThread();
        List<Pursuit> pursuits = new ArrayList<>(some.size());
        for (Group<?> group : some) {
            pursuits.add(new Pursuit(group, aim.set(group, goal -> LockSupport.unpark(caller))));
        }
        return pursuits;
    }

    private void await(List<Pursuit> pursuits) {
        Optional<Refusal> refusal = tryAwait(pursuits)
                ? firstRefusal(pursuits)
                : Optional.of(refusals.interrupted(pursuits.get(0).goal.name));
        if (refusal.isPresent()) {
            throw refusal.get().toException();
        }
    }

    private static Optional<Refusal> firstRefusal(List<Pursuit> ended) {
        for (Pursuit pursuit : ended) {
            if (pursuit.goal.refusal().isPresent()) {
                return pursuit.goal.refusal();
            }
        }
        return Optional.empty();
    }

    /** Returns false if the thread is interrupted, and leaves it so. */
    private boolean tryAwait(List<Pursuit> pursuits) {
        for (Pursuit pursuit : pursuits) {
            while (!pursuit.goal.hasEnded()) {
                deliveries.beforeBlocking();
                if (Thread.currentThread().isInterrupted()) {
                    return false;
                }
                parking.park(pursuit.group, pursuit.goal.deadline);
            }
        }
        return true;
    }

    /** Returns a future of the user's own, whose continuations run on a worker. */
    private CompletableFuture<Void> toFuture(List<Group<?>> some, Aim aim) {
        Outcomes outcomes = new Outcomes(some.size());
        for (int i = 0; i < some.size(); i++) {
            int index = i;
            Goal goal =
                    aim.set(some.get(i), ended -> deliveries.deliverNotice(() -> outcomes.set(index, ended.refusal())));
            if (goal.hasEnded()) {
                outcomes.set(index, goal.refusal());
            } else if (!common.environment.scheduler().isRunning()) {
                outcomes.set(index, Optional.of(refusals.noTimer));
            }
        }
        return outcomes.future;
    }

    /** Ends a future once several goals have ended, with the first refusal if there is one. Each may be set twice. */
    private static final class Outcomes {
        final CompletableFuture<Void> future = new CompletableFuture<>();

        @GuardedBy("this")
        private final BitSet open = new BitSet();

        @GuardedBy("this")
        private Optional<Refusal> first = Optional.empty();

        Outcomes(int goals) {
            open.set(0, goals);
            if (goals == 0) {
                future.complete(null);
            }
        }

        void set(int index, Optional<Refusal> refusal) {
            Optional<Refusal> outcome;
            synchronized (this) {
                first = first.isPresent() ? first : refusal;
                open.clear(index);
                if (!open.isEmpty()) {
                    return;
                }
                outcome = first;
            }
            outcome.ifPresentOrElse(
                    refused -> future.completeExceptionally(refused.toException()), () -> future.complete(null));
        }
    }
}
