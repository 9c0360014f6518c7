package dev.pooled.engine.core;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.pooled.DestroyReason;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Damage;
import dev.pooled.internal.Counts;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The lock of one {@link Partition}, and the only way to what it guards. A plain pool has one, and a keyed pool has one
 * for each key in use.
 *
 * <p>The lock is this object's monitor, because only that is released whatever is thrown. An operation that an error
 * cuts short leaves the group marked, and the next one begins with a repair.
 */
public final class Group<T> implements Runnable {
    private final Setup<T> setup;
    private final Function<Group<T>, Job.Source<T>> jobs;

    @GuardedBy("this")
    private final Outbox outbox;

    @GuardedBy("this")
    private final Stock<T> stock;

    /** Null before the first operation, and while a key is at rest. */
    @GuardedBy("this")
    private @Nullable Partition<T> partition;

    /** Set while an operation runs. If it is found set, that operation never finished. */
    @GuardedBy("this")
    private boolean unfinished;

    /** The jobs report to this group, so they are made from it. */
    public Group(Setup<T> setup, Function<Group<T>, Job.Source<T>> jobs) {
        this.setup = setup;
        this.jobs = jobs;
        outbox = new Outbox(setup.common().notices);
        stock = new Stock<>(setup, this);
    }

    public Setup<T> setup() {
        return setup;
    }

    /** Takes the lock for one operation, and then does what that has put in the outbox. */
    private <R> R locked(Function<Partition<T>, R> operation, boolean mayUseExecutor) {
        R result;
        Deferred action;
        Deferred last;
        synchronized (this) {
            Damage damage = setup.damage();
            boolean needsRepair = unfinished || damage.found;
            unfinished = true;
            Partition<T> working =
                    partition == null ? new Partition<>(setup, stock, jobs.apply(this), outbox, this) : partition;
            partition = working;
            if (needsRepair) {
                damage.found = false;
                working.repair();
            }
            result = operation.apply(working);
            if (setup.key() != null && working.rest()) {
                partition = null;
            }
            unfinished = false;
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

    private <R> R ask(Function<Partition<T>, R> operation) {
        return locked(operation, false);
    }

    /** An operation without a result. */
    @FunctionalInterface
    private interface Change<T> extends Function<Partition<T>, Partition<T>> {
        void make(Partition<T> partition);

        @Override
        @SuppressWarnings("FunctionalInterfaceMethodChanged") // It spares each operation a second lambda.
        default Partition<T> apply(Partition<T> partition) {
            make(partition);
            return partition;
        }
    }

    private void run(Change<T> change, boolean mayUseExecutor) {
        locked(change, mayUseExecutor);
    }

    /** Does whatever is due. It is the timer's work, but any thread may do it. */
    @Override
    public void run() {
        run(Partition::tick, false);
    }

    /** Gives idle items to waiters. After a release, that is where {@code asyncExecutor} asks to be called. */
    public void settle(boolean mayUseExecutor) {
        run(Partition::settle, mayUseExecutor);
    }

    /** How a caller fared on joining the queue. */
    public enum Joined {
        /** They have their outcome already. */
        SERVED,
        WAITING,
        /** They are the only waiter, and their item is being checked. */
        ONE_CHECK_AWAY,
        /** They have not joined, because the key has left its pool. */
        FORGOTTEN
    }

    /**
     * Queues a caller.
     *
     * @param earlier their earlier wait, whose place in the queue they get back, if its item turned out bad
     * @param unready a place that they are checking, and whose item a worker must check or prepare
     */
    public Joined join(Waiter<T> waiter, @Nullable Waiter<T> earlier, @Nullable Place<T> unready) {
        return ask(partition -> {
            if (partition.isForgotten()) {
                return Joined.FORGOTTEN;
            }
            if (unready != null) {
                partition.check(unready, unready.word);
            }
            if (!(earlier == null ? partition.join(waiter) : partition.rejoin(waiter, earlier))) {
                return Joined.SERVED;
            }
            return partition.isOneCheckAway() ? Joined.ONE_CHECK_AWAY : Joined.WAITING;
        });
    }

    /** Ends a wait, unless it has just ended otherwise. */
    public void withdraw(Waiter<T> waiter, Refusal refusal) {
        run(partition -> partition.withdraw(waiter, refusal), false);
    }

    /** Forgets a waiter who has given up, and takes back the item that was on its way there. */
    public void abandon(Waiter<T> waiter) {
        run(partition -> partition.abandon(waiter), false);
    }

    /** Ends a caller's turn, if it is still on, and has the item destroyed. */
    public boolean discard(Place<T> place, long turn, DestroyReason reason) {
        return ask(partition -> partition.discard(place, turn, reason));
    }

    /** Ends a releaser's turn, and has the item reset without them. */
    public void reset(Place<T> place, long turn) {
        run(partition -> partition.reset(place, turn), false);
    }

    /** For a caller who is about to run a hook, when {@link CallerHooks} says so. */
    public void wakeWatchdog() {
        run(Partition::wakeWatchdog, false);
    }

    /** Starts the clock on a step that is about to run. Returns false if it must not run. */
    public boolean beginStep(FactoryCall<T> call, Step step, long now) {
        return ask(partition -> partition.beginStep(call, step, now));
    }

    /** Stops that clock. Returns whether the outcome still matters, and is not reported already. */
    public boolean endStep(FactoryCall<T> call) {
        return ask(partition -> partition.endStep(call));
    }

    /** Returns false if {@code prepare} must not run. */
    public boolean beginPreparing(FactoryCall<T> call) {
        return ask(partition -> partition.beginPreparing(call));
    }

    public boolean isRunning(FactoryCall<T> call) {
        return ask(partition -> !call.hasEnded() && call.running != null);
    }

    /** Accepts what {@code create} returned, and ends that step. Returns false if it is in the pool already. */
    public boolean created(FactoryCall<T> call, T item, long expiresAt) {
        return ask(partition -> partition.created(call, item, expiresAt));
    }

    public void ended(FactoryCall<T> call, Outcome outcome) {
        run(partition -> partition.ended(call, outcome), call.purpose != Step.DESTROY);
    }

    public Counts count() {
        return ask(Partition::count);
    }

    /** Called once the pool has new bounds. */
    public void resized() {
        run(Partition::resized, false);
    }

    public void retryCreation() {
        run(Partition::retryCreation, false);
    }

    // Each of these returns a goal. Unless that has ended by then, whenEnded is called once it has, and must not block.

    public Goal fill(Consumer<Goal> whenEnded) {
        return ask(partition -> partition.isForgotten()
                        ? Optional.<Goal>empty()
                        : Optional.of(partition.pursue(aims -> aims.fill(whenEnded))))
                .orElseThrow(() -> new KeyForgottenException(Time.NEVER));
    }

    public Goal clear(Consumer<Goal> whenEnded) {
        return ask(partition -> partition.pursue(aims -> aims.clear(whenEnded)));
    }

    /** The goal that every item which has been retired so far is destroyed. */
    public Goal drain(Consumer<Goal> whenEnded) {
        return ask(partition -> partition.pursue(aims -> aims.drain(whenEnded)));
    }

    /** For a pool that is closing or suspended: the goal that the last item is destroyed. */
    public Goal empty(long timeout, Consumer<Goal> whenEnded) {
        return ask(partition -> partition.pursue(aims -> aims.empty(timeout, whenEnded)));
    }

    /** The goal that no {@code destroy} is queued or running, overdue ones aside. */
    public Goal finishDestroying(long timeout, Consumer<Goal> whenEnded) {
        return ask(partition -> partition.pursue(aims -> aims.finishDestroying(timeout, whenEnded)));
    }
}
