package dev.pooled.engine.core;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.pooled.DestroyReason;
import dev.pooled.PoolOptions;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.event.SeenLease;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.share.Share;
import dev.pooled.engine.share.Total;
import dev.pooled.engine.slot.Damage;
import dev.pooled.engine.slot.Gate;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.engine.slot.Slot;
import dev.pooled.internal.Counts;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A set of interchangeable items and the callers who wait for them. A plain pool has one, and a keyed pool has one for each
 * key in use. Any thread may use its public fields. All else is behind its lock, and its methods are the only way there.
 *
 * <p>The lock is this object's monitor, because only that is released whatever is thrown. An operation that an error
 * cuts short leaves the partition marked, and the next one begins with a repair.
 */
public final class Partition<T> implements Runnable {
    /** The key whose items a partition holds. */
    public interface Key {
        Object value();

        /** The most items that this key may have, whatever the options allow. */
        int cap();

        /** Takes the key out of its pool. It is called under the partition's lock, so it runs no code of the user's. */
        void forget();
    }

    public final PoolContext<T> pool;

    /** Null for a pool without keys. */
    public final @Nullable Key key;

    public final Gate<ThreadWaiter<T>> gate = new Gate<>();
    public final IdleSlots<Place<T>> idle;
    public final Damage damage = new Damage();
    public final Fitness fitness;
    public final Events events;
    public final Refusals refusals;

    /** Set once there is an item that {@code abort} would do something to. Until then, no caller's hook is watched. */
    public volatile boolean abortable;

    /** Cleared before the watchdog looks, while a caller reads it after taking a slot. So one of them sees the other. */
    volatile boolean watched;

    private final Function<Partition<T>, Job.Source<T>> jobs;

    @GuardedBy("this")
    private final Stock stock;

    /** Null before the first operation, and while a key is at rest. */
    @GuardedBy("this")
    private @Nullable Dispatcher<T> dispatcher;

    /** Set while an operation runs. If it is found set, that operation never finished. */
    @GuardedBy("this")
    private boolean unfinished;

    /** It starts nothing, so one that is not needed after all can be dropped. Its jobs report to it, so they are made from it. */
    public Partition(
            PoolContext<T> pool,
            @Nullable Key key,
            IdleSlots<Place<T>> idle,
            Events events,
            Refusals refusals,
            Function<Partition<T>, Job.Source<T>> jobs) {
        this.pool = pool;
        this.key = key;
        this.idle = idle;
        this.events = events;
        this.refusals = refusals;
        this.jobs = jobs;
        fitness = new Fitness(pool.rules, pool.time);
        stock = new Stock(pool, pool.total == null ? null : new Share(idle, gate, this), this);
        gate.setExtraSteps(true);
    }

    /** Takes the lock for one operation, and then does what that has put in the outbox. */
    private <R> R locked(Function<Dispatcher<T>, R> operation, boolean mayUseExecutor) {
        R result;
        Outbox outbox;
        Deferred action;
        Deferred last;
        synchronized (this) {
            boolean needsRepair = unfinished || damage.found;
            unfinished = true;
            if (dispatcher == null) {
                dispatcher = new Dispatcher<>(this, stock, jobs.apply(this));
            }
            Dispatcher<T> working = dispatcher;
            if (needsRepair) {
                damage.found = false;
                working.repair();
            }
            result = operation.apply(working);
            if (key != null && working.rest()) {
                dispatcher = null;
            }
            unfinished = false;
            outbox = stock.outbox;
            action = outbox.first;
            last = outbox.last;
            if (action == null || last == null) {
                return result;
            }
            outbox.first = null;
            outbox.last = null;
        }
        try {
            while (action != null) {
                Deferred next = action.next;
                // Only the last may use the executor, so that none waits behind user code.
                action.perform(mayUseExecutor && next == null);
                action.next = null;
                action = next;
            }
        } catch (Throwable cutShort) {
            synchronized (this) {
                last.next = outbox.first;
                outbox.first = action;
                outbox.last = outbox.last == null ? last : outbox.last;
            }
            throw cutShort;
        }
        return result;
    }

    private <R> R ask(Function<Dispatcher<T>, R> operation) {
        return locked(operation, false);
    }

    /** An operation without a result. */
    @FunctionalInterface
    private interface Change<T> extends Function<Dispatcher<T>, Dispatcher<T>> {
        void make(Dispatcher<T> dispatcher);

        @Override
        @SuppressWarnings("FunctionalInterfaceMethodChanged") // It spares each operation a second lambda.
        default Dispatcher<T> apply(Dispatcher<T> dispatcher) {
            make(dispatcher);
            return dispatcher;
        }
    }

    private void change(Change<T> change, boolean mayUseExecutor) {
        locked(change, mayUseExecutor);
    }

    /** Does whatever is due. It is the timer's work, but any thread may do it. */
    @Override
    public void run() {
        change(Dispatcher::tick, false);
    }

    /** Gives idle items to waiters. After a release, that is where {@code asyncExecutor} asks to be called. */
    public void settle(boolean mayUseExecutor) {
        change(Dispatcher::settle, mayUseExecutor);
    }

    /** The most items that it may have. */
    int max() {
        PoolOptions options = pool.options;
        return Math.min(Math.min(options.max(), options.maxPerKey()), key == null ? PoolOptions.UNLIMITED : key.cap());
    }

    public Deadlocks.Source source() {
        return new Deadlocks.Source(idle, max());
    }

    // For callers

    /** How a caller fared on joining the queue. */
    public enum Joined {
        /** They have their outcome already. */
        SERVED,
        WAITING,
        /** They wait only for the check of an item that was idle. */
        ONE_CHECK_AWAY,
        /** The same, and nobody else waits. */
        ALONE_ONE_CHECK_AWAY,
        /** They have not joined, because the key has left its pool. */
        FORGOTTEN
    }

    /**
     * Queues a caller.
     *
     * @param earlier their earlier wait, whose place in the queue they get back, if its item turned out bad
     * @param unready a place that they are checking, and whose item a worker must check or prepare
     */
    public Joined join(Waiter<T> waiter, @Nullable Waiter<T> earlier, @Nullable Place<T> unready, long now) {
        return ask(dispatcher -> dispatcher.join(waiter, earlier, unready, now));
    }

    /** For a thread that is about to queue: finds what it holds already. It takes no lock. */
    public Nesting.Holdings holdingsOf(int thread, long now) {
        Total total = key == null ? null : pool.total;
        Slot hinted = idle.hinted();
        boolean holdsHinted = hinted != null && hinted.isHeldBy(thread);
        // Where every lease queues for its check, those who are about to get an idle item need not be searched for.
        boolean waits = !pool.rules.alwaysQueues
                || holdsHinted
                || gate.isContended()
                || idle.isEmpty()
                || pool.nesting.reserveAbove(0) > 0;
        if (!waits) {
            return Nesting.Holdings.NONE;
        }
        @Nullable
        Slot[] slots = total != null && total.isSmall() ? total.slots().toArray(new Slot[0]) : idle.all();
        return pool.nesting.search(slots.length <= Nesting.MOST_SEARCHED ? slots : new Slot[] {hinted}, thread, now);
    }

    /**
     * Notes when a lease began, if the clock has been read anyway or somebody needs to know. It takes no lock.
     *
     * @param now the present, or {@link Fitness#UNREAD}
     */
    public void beginLease(Place<T> place, long lease, long now) {
        boolean timed = events.timesLeases();
        if (now != Fitness.UNREAD || timed || pool.rules.readsClock || pool.rules.leakThreshold != Time.NEVER) {
            place.begin(lease, now != Fitness.UNREAD ? now : pool.time.now(), timed);
        }
    }

    /** Ends a wait, unless it has just ended otherwise. */
    public void withdraw(Waiter<T> waiter, Refusal refusal) {
        change(dispatcher -> dispatcher.withdraw(waiter, refusal), false);
    }

    /** Forgets a waiter who has given up, and takes back the item that was on its way there. */
    public void abandon(Waiter<T> waiter) {
        change(dispatcher -> dispatcher.abandon(waiter), false);
    }

    /** Ends a caller's turn, if it is still on, and has the item destroyed. */
    public boolean discard(Place<T> place, long turn, DestroyReason reason) {
        return ask(dispatcher -> dispatcher.discard(place, turn, reason));
    }

    /** Ends a releaser's turn, and has the item reset without them. */
    public void reset(Place<T> place, long turn) {
        change(dispatcher -> dispatcher.reset(place, turn), false);
    }

    /** Called by a caller who has taken a slot, and is about to run an inline check or {@code reset} on its item. */
    public void watchCaller() {
        if (abortable && !watched) {
            change(dispatcher -> dispatcher.upkeep.watchCallers(pool.time.now()), false);
        }
    }

    // For jobs

    /** Starts the clock on a step that is about to run. Returns false if it must not run. */
    public boolean beginStep(FactoryCall<T> call, Step step, long now) {
        return ask(dispatcher -> dispatcher.calls.beginStep(call, step, now));
    }

    /** Stops that clock. Returns whether the outcome still matters, and is not reported already. */
    public boolean endStep(FactoryCall<T> call) {
        return ask(dispatcher -> dispatcher.calls.endStep(call));
    }

    /** Returns false if {@code prepare} must not run. */
    public boolean beginPreparing(FactoryCall<T> call) {
        return ask(dispatcher -> dispatcher.calls.beginPreparing(call));
    }

    public boolean isRunning(FactoryCall<T> call) {
        return ask(dispatcher -> !call.hasEnded() && call.running != null);
    }

    /** Accepts what {@code create} returned, and ends that step. Returns false if it is in the pool already. */
    public boolean created(FactoryCall<T> call, T item, long now) {
        return ask(dispatcher -> dispatcher.inventory.fill(call, item, now));
    }

    public void ended(FactoryCall<T> call, Outcome outcome) {
        change(dispatcher -> dispatcher.ended(call, outcome), call.purpose != Step.DESTROY);
    }

    // For the pool as a whole

    public Counts count() {
        return ask(Dispatcher::count);
    }

    public List<SeenLease> leases() {
        return ask(Dispatcher::leases);
    }

    /** Called once the pool has new options. */
    public void reconfigured() {
        change(Dispatcher::reconfigured, false);
    }

    public void retryCreation() {
        change(Dispatcher::retryCreation, false);
    }

    /** Works towards a goal. Returns false if that would keep items for a key that has left its pool. */
    public boolean pursue(Goal goal) {
        return ask(dispatcher -> dispatcher.pursue(goal));
    }
}
