package dev.pooled.engine;

import org.jspecify.annotations.Nullable;

/** The place of one item. Unless noted, a field belongs to the slot's owner and is published through the word. */
public final class Slot<T> extends SlotWord {
    final Lender<T> lender;
    final int index;

    @Nullable
    T item;

    /** The entry below this one on the idle stack. Belongs to whoever listed the slot. */
    int below;

    // Guesses that anybody may write: the hint cell of the last thread to release this slot, and what it held before.
    int releasedBy = -1;
    int releasedAfter;

    /** The stamp before the item's first lease. */
    long firstStamp;

    long expiresAt;

    /** When the item last passed a check. Kept only where an option needs it. */
    long checkedAt;

    /** Set when an inline check said no, so that the worker goes straight to {@code prepare}. */
    boolean foundNotReady;

    /** The stack that took the lease, if leaks are tracked. */
    volatile @Nullable Throwable takenBy;

    // Upkeep's last look at the word, guarded by the pool's lock.
    long sampledWord;
    long sampledSince;
    boolean leakReported;

    Slot(Lender<T> lender, int index) {
        this.lender = lender;
        this.index = index;
    }

    @SuppressWarnings("NullAway") // Whoever owns a slot finds an item in it.
    T item() {
        return item;
    }
}
