package dev.pooled.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.pooled.PoolOptions;
import dev.pooled.engine.core.Goal;
import dev.pooled.engine.core.KeyForgottenException;
import dev.pooled.engine.core.Partition;
import dev.pooled.engine.core.PoolContext;
import dev.pooled.engine.core.Refusal;
import dev.pooled.engine.core.Refusals;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.event.Listeners;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.share.Total;
import dev.pooled.option.Option;
import dev.pooled.option.Setting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What changes the pool as a whole: start, clear, reconfigure, suspend and close. Each is done to all partitions at once. */
final class Lifecycle {
    /** How often a pool without partitions looks whether its shared limit has answered. */
    private static final long LIMIT_POLL = 5 * Time.MILLISECOND;

    private final PoolContext<?> pool;
    private final Collection<? extends Lender<?>> lenders;
    private final Time time;
    private final Events events;
    private final Refusals refusals;
    private final Listeners listeners;
    private final Waits<?> waits;
    private final Deliveries deliveries;
    private volatile boolean closed;

    Lifecycle(
            PoolContext<?> pool,
            Collection<? extends Lender<?>> lenders,
            Events events,
            Refusals refusals,
            Listeners listeners,
            Waits<?> waits,
            Deliveries deliveries) {
        this.pool = pool;
        this.lenders = lenders;
        this.time = pool.time;
        this.events = events;
        this.refusals = refusals;
        this.listeners = listeners;
        this.waits = waits;
        this.deliveries = deliveries;
    }

    boolean isClosed() {
        return closed;
    }

    /** The partitions that exist now. */
    List<Partition<?>> all() {
        List<Partition<?>> all = new ArrayList<>();
        for (Lender<?> lender : lenders) {
            all.add(lender.partition);
        }
        return all;
    }

    /** Starts a pool with its only partition, or a keyed one with none. */
    void start(@Nullable Partition<?> only) {
        try {
            if (pool.total != null) {
                pool.total.run();
            }
            if (pool.options.failFast() && pool.total != null && only == null) {
                awaitLimit(pool.total);
            } else if (pool.options.failFast() && only != null && (pool.total != null || pool.options.min() > 0)) {
                fill(only);
            } else if (only != null && pool.options.min() > 0) {
                only.settle(false);
            }
        } catch (RuntimeException | Error failure) {
            closeWithin(pool.rules.closeTimeout);
            throw failure;
        }
    }

    private void awaitLimit(Total total) {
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
    }

    void fill(Partition<?> partition) {
        new Pursuit(List.of(partition), Goal.Kind.FILL, Time.NEVER, null).await();
    }

    void clear(List<Partition<?>> some) {
        retire(some, Goal.Kind.CLEAR);
    }

    CompletableFuture<Void> clearAsync(List<Partition<?>> some) {
        return retireAsync(some, Goal.Kind.CLEAR);
    }

    void retire(List<Partition<?>> some, Goal.Kind how) {
        if (pool.closing) {
            throw refusals.closed.toException();
        }
        new Pursuit(some, how, after(pool.rules.leaseTimeout), null).await();
    }

    CompletableFuture<Void> retireAsync(List<Partition<?>> some, Goal.Kind how) {
        return pool.closing
                ? CompletableFuture.failedFuture(refusals.closed.toException())
                : toFuture(some, how, after(pool.rules.leaseTimeout));
    }

    CompletableFuture<Void> whenOldItemsGone() {
        return toFuture(all(), Goal.Kind.DRAIN, Time.NEVER);
    }

    /** Opens the fast path of a partition that is among the lenders now, and so hears of later changes. */
    void open(Lender<?> lender) {
        // Under the monitor that each change of the listeners takes, so that this cannot undo a later one.
        synchronized (listeners) {
            lender.partition.gate.setExtraSteps(listeners.hasAny() || pool.rules.hasExtraSteps());
            lender.releaser.readRules();
        }
    }

    void reconfigure(UnaryOperator<PoolOptions> change) {
        Total total = pool.total;
        PoolOptions before;
        PoolOptions changed;
        synchronized (this) {
            before = pool.options;
            changed = change.apply(before);
            if (!pool.rules.keyed) {
                Setting.checkUnkeyed(Map.of(Option.MAX_PER_KEY, new Setting(changed.maxPerKey(), "")));
            }
            if (pool.closing) {
                throw refusals.closed.toException();
            }
            if (total != null) {
                total.resize(changed.max());
            }
            pool.rules.follow(changed, time.now());
            pool.options = changed;
        }
        for (Lender<?> lender : lenders) {
            open(lender);
            lender.partition.reconfigured();
        }
        if (!pool.rules.checks && changed.keepAlive().compareTo(before.keepAlive()) < 0) {
            events.warn("keepAlive needs a PreparationStrategy", null);
        }
        if (total != null) {
            total.run();
        }
    }

    CompletableFuture<Void> suspend() {
        pool.suspended = true;
        return toFuture(all(), Goal.Kind.EMPTY, after(pool.rules.closeTimeout));
    }

    void resume() {
        pool.suspended = false;
        all().forEach(partition -> partition.settle(false));
    }

    void retryCreation() {
        if (!pool.rules.keyed) {
            all().forEach(Partition::retryCreation);
        }
    }

    void closeWithin(long timeout) {
        long deadline = after(timeout);
        pool.closing = true;
        Pursuit closing = new Pursuit(all(), Goal.Kind.EMPTY, deadline, null);
        finishClosing();
        if (!closing.tryAwait()) {
            // An interrupt ends the wait for holders. Idle items must not be left to daemons that a JVM's exit would
            // stop.
            closing = new Pursuit(all(), Goal.Kind.FINISH_DESTROYING, deadline, null);
            while (!closing.tryAwait()) {
                Thread.interrupted();
            }
            Thread.currentThread().interrupt();
        }
        Refusal timedOut = closing.firstRefusal();
        if (timedOut != null) {
            events.warn(
                    "close stopped waiting; the remaining items are destroyed when they return",
                    timedOut.toException());
        }
    }

    CompletableFuture<Void> closeAsync() {
        pool.closing = true;
        CompletableFuture<Void> emptied = toFuture(all(), Goal.Kind.EMPTY, Time.NEVER);
        finishClosing();
        return emptied;
    }

    private void finishClosing() {
        pool.cancelAlarms();
        closed = true;
        listeners.tellOfClose();
    }

    private long after(long timeout) {
        return Time.after(time.now(), timeout);
    }

    /** Returns a future of the user's own, whose continuations run on a worker. */
    private CompletableFuture<Void> toFuture(List<Partition<?>> some, Goal.Kind kind, long deadline) {
        CompletableFuture<Void> future = new CompletableFuture<>();
        Pursuit pursuit = new Pursuit(some, kind, deadline, future);
        pursuit.run();
        if (!future.isDone() && !pool.scheduler.isRunning()) {
            future.completeExceptionally(refusals.noTimer.toException());
        }
        return future;
    }

    /** One goal for each of several partitions, and the thread or the future that waits for them all. */
    private final class Pursuit implements Consumer<Goal>, Runnable {
        private final Thread caller = Thread.currentThread();
        private final List<Partition<?>> partitions;
        private final List<Goal> goals = new ArrayList<>();
        private final @Nullable CompletableFuture<Void> future;

        /** The goals before this one are known to have ended. */
        @GuardedBy("this")
        private int firstOpen;

        Pursuit(
                List<Partition<?>> partitions,
                Goal.Kind kind,
                long deadline,
                @Nullable CompletableFuture<Void> future) {
            this.partitions = partitions;
            this.future = future;
            long now = time.now();
            while (goals.size() < partitions.size()) {
                goals.add(new Goal(kind, now, deadline, this));
            }
            for (int i = 0; i < goals.size(); i++) {
                if (!partitions.get(i).pursue(goals.get(i))) {
                    throw new KeyForgottenException(Time.NEVER);
                }
            }
        }

        @Override
        public void accept(Goal ended) {
            if (future == null) {
                LockSupport.unpark(caller);
            } else {
                deliveries.deliverNotice(this);
            }
        }

        /** Completes the future, if all goals have ended. */
        @Override
        public void run() {
            if (future != null && firstOpen() == goals.size()) {
                Refusal refusal = firstRefusal();
                boolean unused =
                        refusal == null ? future.complete(null) : future.completeExceptionally(refusal.toException());
            }
        }

        private synchronized int firstOpen() {
            while (firstOpen < goals.size() && goals.get(firstOpen).hasEnded()) {
                firstOpen++;
            }
            return firstOpen;
        }

        @Nullable
        Refusal firstRefusal() {
            for (Goal goal : goals) {
                if (goal.refusal() != null) {
                    return goal.refusal();
                }
            }
            return null;
        }

        /** Returns false if the thread is interrupted, and leaves it so. */
        boolean tryAwait() {
            for (int open = firstOpen(); open < goals.size(); open = firstOpen()) {
                deliveries.beforeBlocking();
                if (Thread.currentThread().isInterrupted()) {
                    return false;
                }
                waits.park(partitions.get(open), goals.get(open).deadline);
            }
            return true;
        }

        void await() {
            Refusal refusal = tryAwait() ? firstRefusal() : refusals.interrupted(goals.get(0).kind.text);
            if (refusal != null) {
                throw refusal.toException();
            }
        }
    }
}
