package dev.pooled.engine.core;

import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;

/** Tells the pool that nobody can release a lease any more. */
public final class LeaseTracker extends WeakReference<Object> {
    /** Whether the holder has had the item, which may then be in use whatever became of the lease. */
    public boolean used;

    final long turn;

    public LeaseTracker(Object lease, long turn) {
        super(lease);
        this.turn = turn;
    }

    /** Puts trackers on places, and spares a pool that has none the search for them. */
    public static final class Register {
        private volatile boolean used;

        public void watch(Place<?> place, LeaseTracker tracker) {
            if (!used) {
                used = true;
            }
            // A tracker that was seen half built would look like that of a dropped lease.
            VarHandle.releaseFence();
            place.tracker = tracker;
        }

        boolean isUsed() {
            return used;
        }
    }
}
