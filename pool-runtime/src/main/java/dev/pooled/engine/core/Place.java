package dev.pooled.engine.core;

import dev.pooled.engine.slot.Damage;
import dev.pooled.engine.slot.Slot;
import org.jspecify.annotations.Nullable;

/**
 * One place under {@code max}, from before its item is created until that is destroyed. Unless noted, a field belongs to
 * the slot's owner and is published through the word.
 */
public final class Place<T> extends Slot {
    /** Null only while the place is vacant or its item is being created. */
    @SuppressWarnings("NullAway")
    public T item;

    /** When the item last passed a check. Kept only where an option needs it. */
    public long checkedAt;

    /** Set when an inline check said no, so that the worker goes straight to {@code prepare}. */
    public boolean foundNotReady;

    /** The stack that took the lease, if leaks are tracked. */
    public volatile @Nullable Throwable takenBy;

    /** Watches the latest lease that came from a future. */
    @Nullable
    LeaseTracker tracker;

    /** The stamp at which the item would have had no use. */
    long unusedStamp;

    long expiresAt;

    // The rest is guarded by the pool's lock.

    /** What the factory is doing here. Whenever the lock is free, a reserved place has a call, or awaits repair. */
    @Nullable
    FactoryCall<T> call;

    long sampledWord;
    long sampledSince;
    boolean leakReported;

    Place(int index, Damage damage) {
        super(index, damage);
    }
}
