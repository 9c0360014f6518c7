package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.core.FactoryCall.Status;
import dev.pooled.engine.slot.Slot;
import java.util.ArrayList;
import java.util.List;

/** A pool's items: it counts them, and starts the factory calls on their places. */
@UnderLock
final class Supply<T> {
    private final Fitness fitness;
    private final Job.Source<T> jobs;
    private final Stock<T> stock;
    private final Capacity<T> capacity;
    private final Places<T> places;
    private final FactoryCalls<T> calls;

    Supply(
            Fitness fitness,
            Job.Source<T> jobs,
            Stock<T> stock,
            Capacity<T> capacity,
            Places<T> places,
            FactoryCalls<T> calls) {
        this.fitness = fitness;
        this.jobs = jobs;
        this.stock = stock;
        this.capacity = capacity;
        this.places = places;
        this.calls = calls;
    }

    boolean isClosed() {
        return stock.closed;
    }

    /** Items that are idle, with a caller, or being checked or reset for one. */
    int items() {
        return places.taken() - calls.size() + calls.onPoolItems();
    }

    /** Those of them that may be lent again. */
    int usable() {
        return items() - places.retired();
    }

    /** Whether an item must go, even though a caller could use it. */
    boolean isAboveMax() {
        return items() > capacity.max();
    }

    /** Items above {@code min}, or below it if negative. */
    int spare() {
        return items() - capacity.min();
    }

    /** Whether this many waiters call for another check: one each, and one as a probe if any is slow. */
    boolean needsCheckFor(int waiting) {
        int probes = waiting > 0 && calls.count(Step.CHECK, Status.SLOW) > 0 ? 1 : 0;
        return waiting + probes > calls.countedOn(Step.CHECK);
    }

    /** Returns a creation that has a place, and is yet to be started. */
    FactoryCall<T> newCreation() {
        return new FactoryCall<>(Step.CREATE, places.reserveVacant(), DestroyReason.NOT_READY, jobs);
    }

    /** Has the item of a reserved place checked, while this many callers wait. */
    void check(Place<T> place, int waiting) {
        FactoryCall<T> check = new FactoryCall<>(Step.CHECK, place, DestroyReason.NOT_READY, jobs);
        check.isProbe =
                waiting <= calls.countedOn(Step.CHECK) && calls.count(Step.CHECK, Status.SLOW) > 0 && !hasProbeCheck();
        startUnlessRetired(check);
    }

    private boolean hasProbeCheck() {
        for (FactoryCall<T> call = calls.newest(); call != null; call = call.older) {
            if (call.isProbe
                    && call.purpose == Step.CHECK
                    && (call.status == Status.ON_TIME || call.status == Status.SLOW)) {
                return true;
            }
        }
        return false;
    }

    void reset(Place<T> place) {
        startUnlessRetired(new FactoryCall<>(Step.RESET, place, DestroyReason.RESET_FAILED, jobs));
    }

    private void startUnlessRetired(FactoryCall<T> call) {
        long word = call.place.word;
        boolean retired = Slot.isRetired(word);
        if (!retired && !Slot.hasFailed(word)) {
            calls.start(call);
            return;
        }
        call.reason = retired ? (stock.closed ? DestroyReason.CLOSED : DestroyReason.CLEARED) : call.reason;
        if (call.place.checkBegun == null) {
            destroy(call.place, call.reason);
        } else {
            // The check that a caller began must end first.
            call.status = Status.ABANDONED;
            calls.start(call);
            places.leaving(call.place);
        }
    }

    /** Has the item of a reserved place destroyed. Those that a close has retired come here as cleared. */
    FactoryCall<T> destroy(Place<T> place, DestroyReason reason) {
        if (reason == DestroyReason.INVALIDATED
                || reason == DestroyReason.WORK_FAILED
                || reason == DestroyReason.RESET_FAILED
                || reason == DestroyReason.NOT_READY) {
            fitness.endTrust();
        }
        DestroyReason told = stock.closed && reason == DestroyReason.CLEARED ? DestroyReason.CLOSED : reason;
        FactoryCall<T> destruction = new FactoryCall<>(Step.DESTROY, place, told, jobs);
        calls.start(destruction);
        places.leaving(place);
        return destruction;
    }

    /** Frees a reserved place, after destroying its item if it has one. */
    void giveUp(Place<T> place, DestroyReason reason) {
        if (place.item == null) {
            places.vacate(place);
        } else {
            destroy(place, reason);
        }
    }

    /** Retires every item that exists, and returns the destructions of those that were idle. */
    List<FactoryCall<T>> retireAll() {
        places.beginGeneration();
        calls.abandonAll(stock.closed ? DestroyReason.CLOSED : DestroyReason.CLEARED, stock.closed);
        List<FactoryCall<T>> destructions = new ArrayList<>();
        for (Place<T> place : places.all()) {
            if (places.reserveOrRetire(place)) {
                destructions.add(destroy(place, DestroyReason.CLEARED));
            }
        }
        return destructions;
    }

    void repair() {
        places.repair();
        calls.repair(places.all());
        for (Place<T> place : places.all()) {
            if (Slot.isReserved(place.word) && place.call == null) {
                // Nobody knows what was done to the item, or was about to be.
                giveUp(place, DestroyReason.WORK_FAILED);
            }
        }
        if (stock.closed) {
            retireAll();
        }
    }
}
