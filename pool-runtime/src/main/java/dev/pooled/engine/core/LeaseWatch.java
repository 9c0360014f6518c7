package dev.pooled.engine.core;

import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Slot;

/**
 * Looks at the leases that are out. The fast path reads no clock, so their ages are learnt by sampling: a slot whose turn
 * has not changed since a sample has been out at least that long.
 */
@UnderLock
final class LeaseWatch<T> {
    private final Time time;
    private final Events events;
    private final LeaseTracker.Register tracking;
    private final Outbox outbox;
    private final Places<T> places;
    private final Dispatcher<T> dispatcher;
    private long nextSample;

    LeaseWatch(Setup<T> setup, Outbox outbox, Places<T> places, Dispatcher<T> dispatcher) {
        this.time = setup.environment().time();
        this.events = setup.events();
        this.tracking = setup.common().tracking;
        this.outbox = outbox;
        this.places = places;
        this.dispatcher = dispatcher;
    }

    /** Like {@link #sample}, at a cost of about a hundredth of the time that callers wait. */
    boolean sampleIfDue(long now) {
        return now >= nextSample && sample(now);
    }

    /** Lets a timeout tell how old the leases are, and finds dropped ones. Returns whether an item has come back. */
    boolean sample(long now) {
        for (Place<T> place : places.all()) {
            places.sample(place);
        }
        nextSample = now + Time.MILLISECOND + places.all().size() * 10L * Time.MICROSECOND;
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
        if (!tracker.used) {
            return dispatcher.takeBackUnused(place, tracker.turn);
        }
        // Its item may still be in use, so it stays out.
        if (Slot.isSameTurn(places.sample(place), tracker.turn) && !place.reported) {
            long age = time.now() - place.sampledSince;
            Throwable takenBy = place.takenBy;
            outbox.report(() -> events.leaseDropped(age, takenBy));
            place.reported = true;
        }
        return false;
    }
}
