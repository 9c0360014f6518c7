package dev.pooled.engine;

import dev.pooled.DestroyReason;
import dev.pooled.engine.core.Fitness;
import dev.pooled.engine.core.LeaseTracker;
import dev.pooled.engine.core.Partition;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.ThreadWaiter;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.event.Holders;
import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.exec.Workers;
import dev.pooled.engine.hook.Hooks;
import dev.pooled.engine.slot.Damage;
import dev.pooled.engine.slot.Gate;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.engine.slot.Slot;
import dev.pooled.engine.slot.UseOrder;
import dev.pooled.internal.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Ends leases, on the holder's own thread. The common case is one compare-and-set, in a method small enough to inline. */
public final class Releaser<T> {
    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle finish =
            OutOfLine.method(MethodHandles.lookup(), "finish", void.class, Place.class, long.class, boolean.class);

    /** What the releasers of all partitions of a pool use. */
    record Tools<T>(
            Hooks<T> hooks,
            Workers.TaskQueue resets,
            Deliveries deliveries,
            @Nullable UseOrder useOrder) {}

    final Partition<T> partition;
    final Events events;
    private final Gate<ThreadWaiter<T>> gate;
    private final IdleSlots<Place<T>> idle;
    private final Fitness fitness;
    private final Tools<T> tools;
    private final boolean resetsHere;
    private boolean inspects;

    /** Whether a release may be no more than a change of the word. */
    private boolean quick;

    Releaser(Partition<T> partition, Tools<T> tools) {

        this.partition = partition;
        this.events = partition.events;
        this.gate = partition.gate;
        this.idle = partition.idle;
        this.fitness = partition.fitness;
        this.tools = tools;
        this.resetsHere = tools.hooks.resets() && !tools.hooks.resetsAsync();
        readRules();
    }

    /** Copies what each release needs, which spares it a load. One that misses a change is concurrent with it. */
    void readRules() {
        inspects = partition.pool.rules.inspectsOnRelease;
        quick = !inspects && !partition.pool.rules.keyed;
    }

    /** If this throws, the caller must drop the lease as {@link Damage} describes. */
    public void release(Place<T> place, long lease) {
        boolean published = quick && place.tryQuickRelease(lease);
        if (published) {
            idle.released(place);
        }
        if (!published || gate.isContended()) {
            try {
                finish.invokeExact(this, place, lease, published);
            } catch (Throwable failure) {
                throw Handles.rethrow(failure);
            }
        }
    }

    @SuppressWarnings("UnusedMethod") // Called through its handle.
    private void finish(Place<T> place, long lease, boolean published) {
        int taker = place.holder();
        if (taker != Holders.idOf(Thread.currentThread()) && taker != Holders.ASYNC && place.isHolder(taker, lease)) {
            partition.pool.nesting.handedOn(taker);
        }
        if (!published) {
            if (!releaseWithCare(place, lease)) {
                return;
            }
            idle.released(place);
        }
        if (gate.isContended()) {
            serveWaiter();
        }
    }

    private boolean releaseWithCare(Place<T> place, long lease) {
        if (tools.useOrder != null) {
            // It goes last among those that other keys may evict.
            place.usedOrder = tools.useOrder.next();
        }
        if (!inspects && !Slot.isTimed(place.word) && idle.publish(place, lease)) {
            return true;
        }
        // Winning this first means that reset runs once, and never under the next holder.
        long turn = place.tryBeginReset(lease);
        if (turn == Slot.NONE) {
            return false;
        }
        try {
            DestroyReason unfit =
                    inspect(place, turn, Slot.isTimed(turn) ? events.leaseEnded(place.since) : Time.NEVER);
            if (unfit == null && tools.hooks.resetsAsync()) {
                partition.reset(place, turn);
                return false;
            }
            if (unfit == null && idle.publish(place, turn)) {
                return true;
            }
            DestroyReason flagged = Slot.hasFailed(place.word) ? DestroyReason.RESET_FAILED : DestroyReason.CLEARED;
            partition.discard(place, turn, unfit == null ? flagged : unfit);
            return false;
        } catch (Error cutShort) {
            place.dropped = turn > place.dropped ? turn : place.dropped;
            place.damage.found = true;
            return false;
        }
    }

    /** Resets the item, and returns why it must go, if it must. */
    private @Nullable DestroyReason inspect(Place<T> place, long turn, long endedAt) {
        if (Slot.hasFailed(turn)) {
            return DestroyReason.WORK_FAILED;
        }
        if (resetsHere) {
            place.setHolder(Holders.idOf(Thread.currentThread()), turn, true);
            partition.watchCaller();
            try {
                tools.hooks.reset(place.item);
            } catch (Throwable failure) {
                Hooks.keepInterrupt(failure);
                events.resetFailed(failure);
                return DestroyReason.RESET_FAILED;
            }
        }
        return fitness.whyWornOut(place, fitness.releaseTime(place, resetsHere ? Time.NEVER : endedAt));
    }

    /**
     * Sees that a waiter gets the item just published. During its turn, a thread is only woken to compete for it: meanwhile running
     * threads can use the item, where a hand-over would leave it unused for a whole context switch.
     */
    private void serveWaiter() {
        ThreadWaiter<T> first = gate.overtakable();
        if (first == null || !first.tryNudge(partition.pool.time)) {
            partition.settle(true);
        }
    }

    /** Called by a thread that uses a lease which another has taken. That other may wait, but not for this item's sake. */
    void changeHolder(Place<T> place, long lease) {
        int before = place.holder();
        if (before != Holders.ASYNC) {
            place.setHolder(Holders.idOf(Thread.currentThread()), lease, true);
            partition.pool.nesting.handedOn(before);
        }
    }

    LeaseTracker.Register tracking() {
        return partition.pool.tracking;
    }

    Deliveries deliveries() {
        return tools.deliveries;
    }

    /** Whether the releasing thread runs a {@code reset}. */
    boolean resets() {
        return resetsHere;
    }

    /** Has a worker run a release that may block. What follows is a continuation, and must not hold up other releases. */
    void onWorker(Runnable release, Runnable then) {
        tools.resets.submit(Task.of(() -> {
            release.run();
            tools.deliveries.deliverOnWorker(then);
        }));
    }

    void invalidate(Place<T> place, long lease) {
        long word = place.word;
        long since = place.since;
        if (Slot.isSameTurn(word, lease)
                && partition.discard(place, lease, DestroyReason.INVALIDATED)
                && Slot.isTimed(word)) {
            events.leaseEnded(since);
        }
    }

    /**
     * The one judge of failed work. It retires the item at release, unless its factory says that it is reusable after this
     * failure.
     *
     * @param itemSurvives the item's own opinion, if it has one
     */
    public void workFailed(Place<T> place, long lease, Throwable failure, @Nullable Predicate<Throwable> itemSurvives) {
        try {
            boolean survives = !place.isOn(lease)
                    || (itemSurvives != null && itemSurvives.test(failure))
                    || tools.hooks.isReusableAfter(failure);
            if (survives) {
                return;
            }
        } catch (Throwable undecided) {
            place.markFailed(lease);
            events.warn("isReusableAfter failed, so the item is destroyed", undecided);
        }
        if (place.markFailed(lease)) {
            fitness.endTrust();
            events.workFailed(failure);
        }
    }

    /** The error for use after release. */
    public IllegalStateException leaseEnded() {
        long most = partition.pool.rules.maxLeaseTime;
        return new IllegalStateException(events.id() + ": this lease has ended, and its item is no longer yours to use"
                + (most == Time.NEVER
                        ? ""
                        : ". Unless it was released, maxLeaseTime (" + Time.text(most) + ") has taken it back"));
    }
}
