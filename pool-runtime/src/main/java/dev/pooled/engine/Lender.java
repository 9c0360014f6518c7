package dev.pooled.engine;

import dev.pooled.ItemFunction;
import dev.pooled.Lease;
import dev.pooled.PoolException;
import dev.pooled.engine.core.Fitness;
import dev.pooled.engine.core.Nesting;
import dev.pooled.engine.core.Partition;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.Rules;
import dev.pooled.engine.core.ThreadWaiter;
import dev.pooled.engine.event.Holders;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Damage;
import dev.pooled.engine.slot.Gate;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.engine.slot.Slot;
import dev.pooled.internal.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Begins leases, on the caller's own thread. The common case is one compare-and-set, in a method small enough to inline.
 * The handlers here are those that {@link Damage} describes.
 */
final class Lender<T> {
    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle takeOrWait =
            OutOfLine.method(MethodHandles.lookup(), "takeOrWait", Place.class, long.class, boolean.class);

    /** What the lenders of all partitions of a pool use. */
    record Tools<T>(LeaseCheck<T> check, Waits<T> waits, StageFollower stageFollower) {}

    final Partition<T> partition;
    private final Rules rules;
    private final Nesting nesting;
    private final Gate<ThreadWaiter<T>> gate;
    private final IdleSlots<Place<T>> idle;
    final Releaser<T> releaser;
    private final Tools<T> tools;

    Lender(Partition<T> partition, Releaser<T> releaser, Tools<T> tools) {
        this.partition = partition;
        this.rules = partition.pool.rules;
        this.nesting = partition.pool.nesting;
        this.gate = partition.gate;
        this.idle = partition.idle;
        this.releaser = releaser;

        this.tools = tools;
    }

    SlotLease<T> lease(long timeout) {
        Place<T> place = idle.hinted();
        long turn = place == null ? Slot.NONE : place.peek();
        if (place != null && gate.isOpen() && place.tryTake(turn, Slot.TO_LEASE)) {
            turn += Slot.TO_LEASE;
        } else {
            // A thread that still has the slot that it used last is nesting, which the pool must hear of.
            boolean isPlain = gate.isOpen() && (place == null || !mayNestIn(place));
            place = isPlain ? idle.leaseSecondGuess(place) : null;
            if (place == null) {
                place = takeOrWaitOutOfLine(timeout);
            }
            turn = place.word;
        }
        try {
            T item = place.receive(Holders.idOf(Thread.currentThread()), turn);
            // The one place that allocates, so that escape analysis can remove it.
            return new SlotLease<>(releaser, place, turn, item);
        } catch (Throwable cutShort) {
            place.dropped = turn;
            place.damage.found = true;
            throw cutShort;
        }
    }

    private boolean mayNestIn(Place<T> hinted) {
        int thread = Holders.idOf(Thread.currentThread());
        return Slot.isLeased(hinted.peek()) && !nesting.isProducer(thread) && hinted.isHeldBy(thread);
    }

    /** Tells the pool of a nested lease that needed no wait, and so would go unnoticed until a rush. */
    private void noteNesting(Place<T> outer, Place<T> inner) {
        int held = outer.depth();
        inner.setDepth(held + 1);
        if (outer.markNested()) {
            nesting.note(outer.holder(), held);
        }
    }

    @SuppressWarnings("unchecked") // A lender returns its own places.
    private Place<T> takeOrWaitOutOfLine(long timeout) {
        try {
            return (Place<T>) takeOrWait.invokeExact(this, timeout, true);
        } catch (Throwable failure) {
            throw Handles.rethrow(failure);
        }
    }

    <R extends @Nullable Object, X extends Exception> R call(long timeout, ItemFunction<T, R, X> work) throws X {
        SlotLease<T> lease = lease(timeout);
        // On JDK 17, using the lease itself in a handler would have it allocated.
        Place<T> place = lease.place;
        long turn = lease.turn;
        T item = lease.item;
        Throwable failure = null;
        boolean stillInUse = false;
        try {
            R result = work.apply(item);
            if (result instanceof CompletionStage<?>) {
                result = tools.stageFollower.follow(new SlotLease<>(releaser, place, turn, item), result);
                stillInUse = true;
            }
            return result;
        } catch (Throwable thrown) {
            failure = thrown;
            throw thrown;
        } finally {
            try {
                if (failure != null) {
                    releaser.workFailed(place, turn, failure, null);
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

    Optional<Lease<T>> tryLease(long timeout) {
        Place<T> place = takeOrWait(timeout, false);
        if (place == null) {
            return Optional.empty();
        }
        long turn = place.word;
        try {
            T item = place.receive(Holders.idOf(Thread.currentThread()), turn);
            return Optional.of(new SlotLease<>(releaser, place, turn, item));
        } catch (Throwable cutShort) {
            place.dropped = turn;
            place.damage.found = true;
            throw cutShort;
        }
    }

    private @Nullable Place<T> takeOrWait(long timeout, boolean waitsForHolders) {
        Place<T> hinted = idle.hinted();
        long cameAt = tools.check.clockIn(timeout);
        if (hinted != null && rules.readsClock && leaseIfFit(hinted, cameAt)) {
            return hinted;
        }
        Place<T> outer = waitsForHolders ? hinted : null;
        boolean nests = outer != null && mayNestIn(outer);
        Place<T> place = takeIdle(hinted, cameAt);
        if (place == null) {
            return tools.waits.block(partition, cameAt, timeout, waitsForHolders, null);
        }
        long turn = place.word;
        try {
            if (outer != null && nests) {
                noteNesting(outer, place);
            }
            return Slot.isLeased(turn) ? place : tools.waits.block(partition, cameAt, timeout, waitsForHolders, place);
        } catch (Throwable failure) {
            // Unless the pool has taken the place over, as it has before any ordinary failure.
            if (!(failure instanceof PoolException)) {
                place.dropped = turn > place.dropped ? turn : place.dropped;
                place.damage.found = true;
            }
            throw failure;
        }
    }

    /**
     * Leases an item that needs no check in one step, by judging it before it is taken. Another caller's turn in between
     * would change the stamp. Only the pool's would not, and that leaves the item as it was, checked again, or newer than
     * {@code now}.
     */
    private boolean leaseIfFit(Place<T> place, long now) {
        // Not a plain read: what the last owner wrote must be seen.
        long seen = place.word;
        if (gate.isContended()
                || partition.fitness.needsCheck(place, now)
                || partition.fitness.whyUnfit(place, now) != null
                || !place.tryTake(seen, Slot.TO_LEASE)) {
            return false;
        }
        long turn = seen + Slot.TO_LEASE;
        try {
            place.setHolder(Holders.idOf(Thread.currentThread()), turn, false);
            announce(place, turn, now);
            return true;
        } catch (Throwable cutShort) {
            place.dropped = turn > place.dropped ? turn : place.dropped;
            place.damage.found = true;
            throw cutShort;
        }
    }

    /** Leases without blocking. The future holds the lease in the form that {@code wrap} gives it. */
    <R> CompletableFuture<R> leaseAsync(long timeout, Function<? super TrackedLease<T>, R> wrap) {
        long cameAt = tools.check.clockIn(timeout);
        Place<T> place = takeIdle(idle.hinted(), cameAt);
        if (place == null) {
            return queueLease(cameAt, timeout, wrap, null);
        }
        long turn = place.word;
        try {
            T item = place.receive(Holders.ASYNC, turn);
            return Slot.isLeased(turn)
                    ? CompletableFuture.completedFuture(
                            wrap.apply(new TrackedLease<>(releaser, place, turn, item).track()))
                    : queueLease(cameAt, timeout, wrap, place);
        } catch (Throwable cutShort) {
            place.dropped = turn > place.dropped ? turn : place.dropped;
            place.damage.found = true;
            throw cutShort;
        }
    }

    private <R> CompletableFuture<R> queueLease(
            long cameAt, long timeout, Function<? super TrackedLease<T>, R> wrap, @Nullable Place<T> unready) {
        long now = partition.pool.time.now();
        LeaseWaiter<T, R> waiter = new LeaseWaiter<>(Math.min(cameAt, now), timeout, releaser, wrap);
        tools.waits.enqueue(waiter, unready, now);
        return waiter.future;
    }

    <R extends @Nullable Object> CompletableFuture<R> callAsync(
            long timeout, Function<? super T, ? extends CompletionStage<R>> work) {
        long cameAt = tools.check.clockIn(timeout);
        Place<T> place = takeIdle(idle.hinted(), cameAt);
        if (place == null) {
            return queueCall(cameAt, timeout, work, null);
        }
        long turn = place.word;
        try {
            if (!Slot.isLeased(turn)) {
                return queueCall(cameAt, timeout, work, place);
            }
            T item = place.receive(Holders.ASYNC, turn);
            AsyncCall<T, R> call = new AsyncCall<>(work, new CompletableFuture<>());
            call.beginOnce(new SlotLease<>(releaser, place, turn, item));
            return call.result;
        } catch (Throwable cutShort) {
            place.dropped = turn > place.dropped ? turn : place.dropped;
            place.damage.found = true;
            throw cutShort;
        }
    }

    private <R extends @Nullable Object> CompletableFuture<R> queueCall(
            long cameAt,
            long timeout,
            Function<? super T, ? extends CompletionStage<R>> work,
            @Nullable Place<T> unready) {
        long now = partition.pool.time.now();
        CallWaiter<T, R> waiter = new CallWaiter<>(Math.min(cameAt, now), timeout, releaser, work);
        tools.waits.enqueue(waiter, unready, now);
        return waiter.call.result;
    }

    /**
     * Returns a leased place, or one whose item a worker must see first, or null if the caller must queue. It tries one item.
     * If that has to go, the queue finds the next, since that is where deadlines are kept.
     */
    private @Nullable Place<T> takeIdle(@Nullable Place<T> hinted, long cameAt) {
        if (gate.isOpen()) {
            return idle.take(hinted, Slot.TO_LEASE);
        }
        boolean contended = gate.isContended();
        ThreadWaiter<T> first = contended ? gate.overtakable() : null;
        if (rules.alwaysQueues || (contended && (first == null || !first.mayBePassed(partition.pool.time)))) {
            return null;
        }
        Place<T> place = idle.take(hinted, rules.checksOnLease ? Slot.TO_CHECK : Slot.TO_LEASE);
        if (place == null) {
            return null;
        }
        long turn = place.word;
        try {
            place.setHolder(Holders.idOf(Thread.currentThread()), turn, false);
            if (first != null) {
                first.notePassed();
            }
            // The options may have changed since this caller came without reading the clock.
            long now = rules.readsClock && cameAt != Time.NEVER ? cameAt : Fitness.UNREAD;
            turn = Slot.isChecking(turn) ? tools.check.pass(partition, place, turn, now) : turn;
            if (Slot.isLeased(turn)) {
                announce(place, turn, now);
            }
        } catch (Throwable cutShort) {
            place.dropped = turn > place.dropped ? turn : place.dropped;
            place.damage.found = true;
            throw cutShort;
        }
        return turn == Slot.NONE ? null : place;
    }

    private void announce(Place<T> place, long lease, long now) {
        // An inline check that has run since is no part of the hold.
        partition.beginLease(place, lease, now == Fitness.UNREAD ? now : Math.max(now, place.checkedAt));
        if (rules.leakThreshold != Time.NEVER) {
            place.takenBy = rules.traceCaller();
        }
        partition.events.leaseGrantedAtOnce();
    }
}
