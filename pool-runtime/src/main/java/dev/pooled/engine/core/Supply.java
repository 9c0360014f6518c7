package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.core.FactoryCall.Status;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Slot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts the creations, checks and destructions of a pool's items, within its capacity. */
@UnderLock
final class Supply<T> {
    private final Rules rules;
    private final Time time;
    private final Timers timers;
    private final Job.Source<T> jobs;
    private final Capacity capacity;
    private final Places<T> places;
    private final FactoryCalls<T> calls;
    private final Backoff backoff;

    private boolean closed;

    Supply(
            Rules rules,
            Time time,
            Timers timers,
            Job.Source<T> jobs,
            Capacity capacity,
            Places<T> places,
            FactoryCalls<T> calls,
            Backoff backoff) {
        this.rules = rules;
        this.time = time;
        this.timers = timers;
        this.jobs = jobs;
        this.capacity = capacity;
        this.places = places;
        this.calls = calls;
        this.backoff = backoff;
    }

    void close() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }

    /** Items that are idle, with a caller, or being checked for one. */
    int items() {
        return places.taken() - calls.size() + calls.wanted(Step.CHECK);
    }

    boolean isAboveMax() {
        return capacity.wantsOneBack(items());
    }

    /** Items above {@code min}, or below it if negative. */
    int spare() {
        return items() - capacity.min();
    }

    /** Whether any item that exists or is being made may yet be lent. */
    boolean hasHope() {
        return !backoff.isFailing() || items() - places.retired() + calls.wanted(Step.CREATE) > 0;
    }

    int checksOnTime() {
        return calls.count(Step.CHECK, Status.ON_TIME);
    }

    /** How many waiters can be served without any holder releasing. */
    int servableWithoutRelease() {
        int checking = calls.wanted(Step.CHECK);
        int held = items() - checking;
        if (held == 0) {
            return capacity.max();
        }
        return backoff.isFailing()
                ? checking + calls.wanted(Step.CREATE)
                : Math.max(0, capacity.max() - held - calls.overdue());
    }

    Outcome.@Nullable Failed currentFailure(long now) {
        return backoff.current(now, calls.wanted(Step.CREATE) + calls.overdue() > 0);
    }

    /** Starts as many creations as min and the waiters call for, and the limits allow. */
    void grow(int waiting, long lastTicket) {
        int room = capacity.room(places.taken());
        if (room <= 0 || closed) {
            return;
        }
        int starts = new Demand(
                        waiting,
                        -spare(),
                        room,
                        checksOnTime(),
                        calls.count(Step.CREATE, Status.ON_TIME),
                        calls.count(Step.CREATE, Status.SLOW),
                        rules.maxConcurrentCreates - calls.count(Step.CREATE, Status.UNWANTED),
                        backoff.isFailing())
                .creationsToStart();
        if (starts == 0) {
            return;
        }
        long now = time.now();
        if (backoff.isFailing() && now < backoff.retryAt()) {
            timers.ringForUpkeep(backoff.retryAt());
            return;
        }
        for (; starts > 0; starts--) {
            FactoryCall<T> creation =
                    new FactoryCall<>(Step.CREATE, places.reserveVacant(), DestroyReason.NOT_READY, jobs);
            creation.lastTicket = lastTicket;
            creation.failuresBefore = backoff.failures();
            // The clock starts again with create itself. This bounds the wait for a thread.
            calls.expectBy(creation, Time.after(now, rules.timeout(Step.CREATE)), now);
            calls.start(creation);
        }
    }

    /** Has the item of a reserved place checked. */
    void check(Place<T> place) {
        if (Slot.isRetired(place.word)) {
            destroy(place, DestroyReason.CLEARED);
        } else {
            calls.start(new FactoryCall<>(Step.CHECK, place, DestroyReason.NOT_READY, jobs));
        }
    }

    /** Has the item of a reserved place destroyed. Those that a close has retired come here as cleared. */
    FactoryCall<T> destroy(Place<T> place, DestroyReason reason) {
        DestroyReason told = closed && reason == DestroyReason.CLEARED ? DestroyReason.CLOSED : reason;
        FactoryCall<T> destruction = new FactoryCall<>(Step.DESTROY, place, told, jobs);
        calls.start(destruction);
        places.destroying(place);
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
        calls.abandonAll(closed ? DestroyReason.CLOSED : DestroyReason.CLEARED, closed);
        List<FactoryCall<T>> destructions = new ArrayList<>();
        for (Place<T> place : places.all()) {
            if (places.reserveOrRetire(place)) {
                destructions.add(destroy(place, DestroyReason.CLEARED));
            }
        }
        // A clear usually follows a repair, such as new credentials.
        backoff.retryAtOnce();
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
        if (closed) {
            retireAll();
        }
    }
}
