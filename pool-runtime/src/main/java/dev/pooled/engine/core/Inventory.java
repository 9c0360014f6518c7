package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.arbiter.Usage;
import dev.pooled.engine.core.FactoryCall.Status;
import dev.pooled.engine.share.Share;
import dev.pooled.engine.share.Total;
import dev.pooled.engine.slot.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A partition's places and the items in them: how many there are and may be, and the calls that fill and empty them.
 * Places are reused. Where they are shared with other keys or pools, each new one comes from the {@link Total}.
 */
@UnderLock
final class Inventory<T> {
    private final PoolContext<T> pool;
    private final Partition<T> partition;
    private final Stock stock;
    private final Calls<T> calls;
    private final Job.Source<T> jobs;
    private final @Nullable Share share;
    private final List<Place<T>> all = new ArrayList<>();
    private final List<Place<T>> vacant = new ArrayList<>();

    /** The unused items above the soft limit, the latest last. */
    private final List<Place<T>> shelf = new ArrayList<>(0);

    /** The destruction of the last item, while it waits for a replacement. */
    private @Nullable FactoryCall<T> heldBack;

    /** Items that a caller has, and that will be destroyed when they come back. */
    private int retired;

    /** Replacements that are asked for, of items about to expire. They are made only if there is room now. */
    int renewals;

    private int min;
    private int max;

    /** A key that is unused, or has no item and cannot make one, is not kept alive for the sake of {@code min}. */
    boolean keepsMin = true;

    /** Set if the latest report to the total may have been cut short. */
    private boolean mustReport;

    Inventory(Partition<T> partition, Stock stock, Calls<T> calls, Job.Source<T> jobs) {
        this.pool = partition.pool;
        this.partition = partition;
        this.stock = stock;
        this.calls = calls;
        this.jobs = jobs;
        this.share = stock.share;
        for (Place<T> place = partition.idle.withIndex(0);
                place != null;
                place = partition.idle.withIndex(all.size())) {
            all.add(place);
        }
        recount();
    }

    // Counts and bounds

    List<Place<T>> places() {
        return all;
    }

    /** The places that count against max. */
    int taken() {
        return all.size() - vacant.size();
    }

    /** Items that are idle, with a caller, or being checked or reset for one. */
    int items() {
        return taken() - calls.size() + calls.onPoolItems();
    }

    /** Those of them that may be lent again. */
    int usable() {
        return items() - retired;
    }

    void readBounds() {
        max = partition.max();
        min = Math.min(pool.options.min(), max);
    }

    int min() {
        return keepsMin && !pool.suspended ? min : 0;
    }

    int max() {
        return max;
    }

    /** Whether an item must go, even though a caller could use it. */
    boolean isAboveMax() {
        return items() > max;
    }

    /** Items above {@code min}, or below it if negative. */
    int spare() {
        return items() - min();
    }

    /** How many more places its own bound allows. */
    int room() {
        return max - taken();
    }

    // Places that are shared

    private Total total() {
        return Objects.requireNonNull(pool.total);
    }

    /** How many more places it can count on, without any holder releasing. */
    int prospects() {
        return share == null ? room() : Math.min(room(), total().prospects(share));
    }

    /**
     * Asks for places within {@link #room}, in place of any earlier request. Returns on how many a creation must start
     * now. If more are granted later, the partition is woken to ask again.
     */
    int claim(int wanted, int wished, int level, boolean stalled) {
        if (share == null) {
            return wanted + wished;
        }
        int destroying = calls.count(Step.DESTROY, Status.ON_TIME);
        // Checks come with every lease, so those that are on time are reported only while the partition grows.
        boolean grows = wanted + wished > 0 || calls.count(Step.CREATE) > 0;
        Usage usage = new Usage(
                taken(),
                items() + calls.count(Step.CREATE, Status.ON_TIME),
                destroying + calls.count(Step.CREATE, Status.ABANDONED),
                calls.count(Step.CREATE),
                calls.unanswered(grows),
                wanted,
                wished,
                wanted > 0 ? level : 0,
                grows && calls.isSilent(),
                stalled,
                calls.count(Step.DESTROY) > destroying);
        if (!mustReport && share.isAsReported(usage)) {
            return 0;
        }
        int granted = total().claim(share, usage);
        mustReport = false;
        Runnable wakeUps = total().wakeUps();
        if (wakeUps != null) {
            stock.outbox.post(Deferred.of(wakeUps));
        }
        return granted;
    }

    /** Whether it has asked for a place and not got it. A grant may have changed that just now, and then wakes it. */
    boolean isShort() {
        return share != null && share.isShort();
    }

    /** Whether it has asked for a place that is not coming. */
    boolean isRefused() {
        return isShort() && !total().mayGrantWishes();
    }

    /** How many of its items are the reserve of all keys, and not for a caller of this level. */
    int keptFrom(int level) {
        return share == null ? 0 : total().keptFrom(share, level);
    }

    /** Whether every item that comes back must be offered to the total first. */
    boolean isCalled() {
        return share != null && share.isCalled();
    }

    /** Offers the total the item in hand, which this waiter would get. If this says yes, it must be destroyed. */
    boolean yields(@Nullable Waiter<T> waiter) {
        return share != null && share.isCalled() && total().yields(share, waiter == null ? 0 : waiter.level());
    }

    /** Has the idle items destroyed that the total has evicted. */
    void destroyEvicted() {
        for (Share.Eviction eviction = share == null ? null : share.nextEviction();
                share != null && eviction != null;
                eviction = share.nextEviction()) {
            Place<T> place = all.get(eviction.slot().index);
            shelf.remove(place);
            boolean reserved = takeBack(place, eviction.turn());
            total().forget(share, eviction);
            if (reserved) {
                destroy(place, DestroyReason.EVICTED);
            }
        }
    }

    // The shelf

    int shelved() {
        return shelf.size();
    }

    void shelve(Place<T> place) {
        if (Slot.isRetired(place.word)) {
            destroy(place, DestroyReason.CLEARED);
            return;
        }
        place.shelvedAt = pool.time.now();
        place.shelve();
        shelf.add(place);
    }

    /** Reserves the item that was shelved last. */
    @Nullable
    Place<T> unshelve() {
        while (!shelf.isEmpty()) {
            Place<T> place = shelf.remove(shelf.size() - 1);
            long word = place.word;
            if (Slot.isShelved(word) && place.tryTakeUnused(word, Slot.TO_RESERVE)) {
                return place;
            }
        }
        return null;
    }

    void emptyShelf() {
        for (Place<T> place = unshelve(); place != null; place = unshelve()) {
            makeIdle(place);
        }
    }

    /** Reserves a place that is idle or shelved, if its word is still this. */
    boolean reserveUnused(Place<T> place, long word) {
        boolean reserved = place.tryTakeUnused(word, Slot.TO_RESERVE);
        if (reserved && Slot.isShelved(word)) {
            shelf.remove(place);
        }
        return reserved;
    }

    // The life of an item

    /** Returns a creation that has a place, and is yet to be started. */
    FactoryCall<T> newCreation() {
        Place<T> place;
        if (vacant.isEmpty()) {
            place = new Place<>(all.size(), partition.damage);
            partition.idle.register(place);
            all.add(place);
        } else {
            place = vacant.remove(vacant.size() - 1);
        }
        place.generation = stock.generation;
        place.reserveVacant();
        return new FactoryCall<>(Step.CREATE, place, DestroyReason.NOT_READY, jobs);
    }

    /** Puts a new item in its place. Returns false if it has another place already. */
    boolean fill(FactoryCall<T> creation, T item, long now) {
        Place<T> place = creation.place;
        if (!pool.items.add(item, place)) {
            return false;
        }
        if (place.item == null) {
            place.unusedStamp = Slot.stamp(place.word);
            place.usedOrder = pool.useOrder == null ? 0 : pool.useOrder.nextForAll();
            place.item = item;
            place.bornAt = now;
            place.sampledWord = Slot.NONE;
            place.nearsEnd = false;
            stock.created++;
        }
        calls.endStep(creation);
        creation.stoppedEarly = false;
        return true;
    }

    /** Reserves a place on which this turn of a caller is still on. */
    boolean takeBack(Place<T> place, long turn) {
        boolean wasChecking = Slot.isChecking(turn);
        if (!place.tryTakeBack(turn)) {
            return false;
        }
        if (wasChecking) {
            stock.turnsWithoutLease++;
            place.unusedStamp++;
        }
        return true;
    }

    /** Ends a lease whose holder never had the item, if it is still on. */
    boolean takeBackUnused(Place<T> place, long lease) {
        if (!place.tryTakeBack(lease)) {
            return false;
        }
        place.unusedStamp++;
        if (checkActivates()) {
            reset(place);
        } else {
            makeIdle(place);
        }
        return true;
    }

    boolean checkActivates() {
        return jobs.checkActivates();
    }

    void makeIdle(Place<T> place) {
        if (!partition.idle.publish(place, place.word)) {
            destroy(place, DestroyReason.CLEARED);
        }
    }

    /** Has the item of a reserved place checked. It is a probe if the slow checks would do for this many waiters. */
    void check(Place<T> place, int waiting) {
        FactoryCall<T> check = new FactoryCall<>(Step.CHECK, place, DestroyReason.NOT_READY, jobs);
        check.isProbe = waiting <= calls.countedOn(Step.CHECK) && calls.count(Step.CHECK, Status.SLOW) > 0;
        for (FactoryCall<T> call = calls.newest(); check.isProbe && call != null; call = call.older) {
            check.isProbe = !(call.isProbe
                    && call.purpose == Step.CHECK
                    && (call.status == Status.ON_TIME || call.status == Status.SLOW));
        }
        startUnlessRetired(check);
    }

    void reset(Place<T> place) {
        startUnlessRetired(new FactoryCall<>(Step.RESET, place, DestroyReason.RESET_FAILED, jobs));
    }

    /** Goes on with a creation whose item has been activated for nobody. Its failure is then a creation's in every way. */
    void resetNewItem(FactoryCall<T> creation) {
        FactoryCall<T> reset = new FactoryCall<>(Step.CREATE, creation.place, DestroyReason.RESET_FAILED, jobs);
        reset.failuresBefore = creation.failuresBefore;
        startUnlessRetired(reset);
    }

    private void startUnlessRetired(FactoryCall<T> call) {
        long word = call.place.word;
        if (!Slot.isRetired(word) && !Slot.hasFailed(word)) {
            calls.start(call);
            return;
        }
        call.reason = Slot.isRetired(word) ? asTold(DestroyReason.CLEARED) : call.reason;
        if (call.place.checkBegun == null) {
            destroy(call.place, call.reason);
        } else {
            // The check that a caller began must end first.
            call.status = Status.ABANDONED;
            startLastCall(call);
        }
    }

    /** Has the item of a reserved place destroyed. */
    FactoryCall<T> destroy(Place<T> place, DestroyReason reason) {
        if (reason == DestroyReason.INVALIDATED
                || reason == DestroyReason.WORK_FAILED
                || reason == DestroyReason.RESET_FAILED
                || reason == DestroyReason.NOT_READY) {
            partition.fitness.endTrust();
        }
        FactoryCall<T> destruction = new FactoryCall<>(Step.DESTROY, place, asTold(reason), jobs);
        boolean isWornOut = reason == DestroyReason.MAX_LIFETIME || reason == DestroyReason.MAX_USES;
        if (isWornOut
                && pool.keepsLastItem
                // Or each replacement would begin a new idle time, and the pool would never empty.
                && !pool.rules.agesBeforeItIdles()
                && items() == 1
                && calls.countedOn(Step.CREATE) + room() > 0
                && heldBack == null) {
            heldBack = destruction;
            destruction.posted = true;
            renewals = calls.countedOn(Step.CREATE) == 0 ? 1 : 0;
        }
        startLastCall(destruction);
        return destruction;
    }

    /** Items that are on their way, or asked for. */
    int expected() {
        return renewals + calls.countedOn(Step.CREATE);
    }

    /** Whether a destruction is under way that should end soon. */
    boolean isFreeingAPlace() {
        return calls.count(Step.DESTROY, Status.ON_TIME) > (heldBack == null ? 0 : 1);
    }

    /** Lets the last item go, unless its replacement is being made. One that has no place yet may need this one. */
    void releaseHeldBack() {
        FactoryCall<T> destruction = heldBack;
        if (destruction != null && (stock.closed || calls.countedOn(Step.CREATE) == 0 || items() > 0)) {
            stock.outbox.post(Deferred.of(destruction.job::start));
            heldBack = null;
        }
    }

    /** The items that a close has retired look like those of a clear. */
    private DestroyReason asTold(DestroyReason reason) {
        return stock.closed && reason == DestroyReason.CLEARED ? DestroyReason.CLOSED : reason;
    }

    private void startLastCall(FactoryCall<T> call) {
        calls.start(call);
        retired -= call.place.clearRetired() ? 1 : 0;
    }

    /** Forgets an item that has been destroyed. */
    @SuppressWarnings("NullAway")
    void empty(Place<T> place) {
        if (place.item != null) {
            pool.items.remove(place.item);
            place.item = null;
            place.takenBy = null;
            place.tracker = null;
            place.foundNotReady = false;
            place.checkBegun = null;
        }
    }

    /** Frees a reserved place, after destroying its item if it has one. */
    void giveUp(Place<T> place, DestroyReason reason) {
        if (place.item == null) {
            place.untie();
            place.makeVacant();
            vacant.add(place);
        } else {
            destroy(place, reason);
        }
    }

    /** Sees to it that no item that exists is lent again, and returns the destructions of those that were idle. */
    List<FactoryCall<T>> retireAll() {
        stock.generation++;
        shelf.clear();
        calls.abandonAll();
        List<FactoryCall<T>> destructions = new ArrayList<>();
        for (Place<T> place : all) {
            for (long word = place.word;
                    !Slot.isVacant(word) && !Slot.isReserved(word) && !Slot.isRetired(word);
                    word = place.word) {
                if (place.tryTakeUnused(word, Slot.TO_RESERVE)) {
                    destructions.add(destroy(place, DestroyReason.CLEARED));
                } else if (!Slot.isUnused(word) && place.tryRetire(word)) {
                    retired++;
                }
            }
        }
        return destructions;
    }

    /** Works out everything anew from the slots, each of which says what state it is in and which call has it. */
    void repair() {
        mustReport = true;
        calls.forgetAll();
        for (Place<T> place : all) {
            partition.idle.repair(place);
            if (place.dropped != Slot.NONE) {
                takeBack(place, place.dropped);
            }
            if (place.call != null) {
                calls.list(place.call);
            }
        }
        recount();
        for (Place<T> place : all) {
            if (Slot.isReserved(place.word) && place.call == null) {
                // Nobody knows what was done to the item, or was about to be.
                giveUp(place, DestroyReason.WORK_FAILED);
            }
        }
        if (stock.closed) {
            retireAll();
        }
    }

    private void recount() {
        readBounds();
        vacant.clear();
        shelf.clear();
        retired = 0;
        for (Place<T> place : all) {
            long word = place.word;
            if (Slot.isVacant(word)) {
                vacant.add(place);
            }
            if (Slot.isShelved(word)) {
                shelf.add(place);
            }
            retired += Slot.isRetired(word) && place.call == null ? 1 : 0;
        }
    }
}
