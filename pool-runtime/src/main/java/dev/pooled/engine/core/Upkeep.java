package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.engine.slot.Slot;

/**
 * The timed options: idle time, keep-alive, lifetime and leaks.
 *
 * <p>The fast path reads no clock, so ages are learnt by sampling: a slot whose state and stamp have not changed since
 * a sample has been idle, or leased, at least that long. Sampling eight times in a period makes an action at most an
 * eighth late in starting to count and an eighth late in acting.
 */
@UnderLock
final class Upkeep<T> {
    private static final int SAMPLES_PER_PERIOD = 8;

    /** Finer, to keep retirements spread over the last tenth of a lifetime. */
    private static final int SAMPLES_PER_LIFETIME = 100;

    private final Rules rules;
    private final Time time;
    private final LeaseTracker.Register tracking;
    private final Timers timers;
    private final Events events;
    private final Outbox outbox;
    private final IdleSlots<Place<T>> idle;
    private final Places<T> places;
    private final Supply<T> supply;
    private final Dispatcher<T> dispatcher;
    private long nextSweep = Time.NEVER;
    private long nextSample;

    Upkeep(Setup<T> setup, Timers timers, Outbox outbox, Places<T> places, Supply<T> supply, Dispatcher<T> dispatcher) {
        this.rules = setup.rules();
        this.time = setup.environment().time();
        this.events = setup.events();
        this.idle = setup.idle();
        this.tracking = setup.tracking();
        this.timers = timers;
        this.outbox = outbox;
        this.dispatcher = dispatcher;
        this.places = places;
        this.supply = supply;
    }

    /** Sees to it that sweeps run, if the pool now has items that a timed option applies to. */
    void schedule(long now) {
        nextSweep = Math.min(nextSweep, Time.after(now, interval()));
        timers.ringForUpkeep(nextSweep);
    }

    private long interval() {
        if (supply.items() == 0) {
            return Time.NEVER;
        }
        long idleTimeout = supply.spare() > 0 ? rules.idleTimeout : Time.NEVER;
        long period = Math.min(idleTimeout, Math.min(rules.keepAlive, rules.leakThreshold));
        long interval = Math.min(part(period, SAMPLES_PER_PERIOD), part(rules.maxLifetime, SAMPLES_PER_LIFETIME));
        return Math.max(Time.MILLISECOND, interval);
    }

    private static long part(long period, int parts) {
        return period == Time.NEVER ? Time.NEVER : period / parts;
    }

    void sweepIfDue(long now) {
        if (now >= nextSweep) {
            for (Place<T> place : places.all()) {
                tend(place, now);
            }
            if (rules.idleTimeout != Time.NEVER) {
                idle.forgetHints();
            }
            nextSweep = Time.NEVER;
        }
        if (!supply.isClosed()) {
            schedule(now);
        }
    }

    private void tend(Place<T> place, long now) {
        long word = sample(place);
        long age = now - place.sampledSince;
        if (Slot.isLeased(word)) {
            if (age >= rules.leakThreshold && !place.leakReported) {
                Throwable takenBy = place.takenBy;
                outbox.report(() -> events.leakSuspected(age, takenBy));
                place.leakReported = true;
            }
        } else if (now >= place.expiresAt) {
            destroyIfIdle(place, word, DestroyReason.MAX_LIFETIME);
        } else if (age >= rules.idleTimeout && supply.spare() > 0) {
            destroyIfIdle(place, word, DestroyReason.IDLE_TIMEOUT);
        } else if (Math.min(age, now - place.checkedAt) >= rules.keepAlive && place.tryTake(word, Slot.TO_RESERVE)) {
            supply.check(place);
        }
    }

    private void destroyIfIdle(Place<T> place, long word, DestroyReason reason) {
        if (place.tryTake(word, Slot.TO_RESERVE)) {
            supply.destroy(place, reason);
        }
    }

    /** A reservation is not recorded, so a keep-alive check does not reset idle time. */
    private long sample(Place<T> place) {
        long word = place.word;
        if ((Slot.isIdle(word) || Slot.isLeased(word)) && !Slot.isSameTurn(word, place.sampledWord)) {
            // Read after the word: the turn may have begun since the sweep did, and an age must never be too high.
            place.sampledSince = time.now();
            place.sampledWord = word;
            place.leakReported = false;
        }
        return word;
    }

    /**
     * Looks at every lease, at a cost of about a hundredth of the time that callers wait. That lets a timeout tell how
     * old they are, and finds those that were dropped. Returns whether an item has come back.
     */
    boolean sampleIfDue(long now) {
        if (now < nextSample) {
            return false;
        }
        oldestLease(now);
        return collectDropped();
    }

    /** Deals with the leases that have become unreachable. Returns whether an item has come back. */
    boolean collectDropped() {
        if (!tracking.isUsed()) {
            return false;
        }
        boolean found = false;
        for (Place<T> place : places.all()) {
            LeaseTracker tracker = place.tracker;
            if (tracker != null && place.isOn(tracker.turn) && tracker.refersTo(null)) {
                found |= collect(place, tracker);
            }
        }
        return found;
    }

    private boolean collect(Place<T> place, LeaseTracker tracker) {
        if (tracker.used) {
            // Its item may still be in use, so it stays out.
            long age = Slot.isSameTurn(sample(place), tracker.turn) ? time.now() - place.sampledSince : 0;
            Throwable takenBy = place.takenBy;
            if (!place.leakReported && place.isOn(tracker.turn)) {
                outbox.report(() -> events.leaseDropped(age, takenBy));
                place.leakReported = true;
            }
            return false;
        }
        return dispatcher.takeBackUnused(place, tracker.turn);
    }

    /** For how long at least the oldest lease has been out. */
    long oldestLease(long now) {
        long oldest = 0;
        for (Place<T> place : places.all()) {
            if (Slot.isLeased(sample(place))) {
                oldest = Math.max(oldest, now - place.sampledSince);
            }
        }
        nextSample = now + Time.MILLISECOND + places.all().size() * 5L * Time.MICROSECOND;
        return oldest;
    }
}
