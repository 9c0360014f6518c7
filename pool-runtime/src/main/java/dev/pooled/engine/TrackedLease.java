package dev.pooled.engine;

import dev.pooled.engine.core.LeaseTracker;
import dev.pooled.engine.core.Place;
import java.lang.ref.Reference;

/**
 * A lease that came from a future. Frameworks drop such a value when their own timeout has just passed, and tell nobody.
 * So the place watches it through a weak reference, and the pool takes back what was dropped before any use.
 */
public final class TrackedLease<T> extends SlotLease<T> {
    private final LeaseTracker tracker;

    TrackedLease(Releaser<T> releaser, Place<T> place, long turn, T item) {
        super(releaser, place, turn, item);
        this.tracker = new LeaseTracker(this, turn);
    }

    /** Called once it is certain that this object, and no twin, stands for the turn. */
    TrackedLease<T> track() {
        releaser.tracking().watch(place, tracker);
        return this;
    }

    @Override
    public T get() {
        try {
            tracker.used = true;
            return super.get();
        } finally {
            // Otherwise it could be collected, and its item lent again, before the write above.
            Reference.reachabilityFence(this);
        }
    }
}
