package dev.pooled.engine.slot;

/** A word that says who has one item, and the links by which {@link IdleSlots} finds it. */
public abstract class Slot extends SlotWord {
    public final int index;

    /** The entry below this one on the idle stack. Belongs to whoever listed the slot. */
    int below;

    /** Set when an error has left the slot listed, but not on the stack. */
    volatile boolean offStack;

    // Guesses that anybody may write: the hint cell of the last thread to release this slot, and what it held before.
    int releasedBy = -1;
    int releasedAfter;

    /** When the slot was last used, by a {@link UseOrder}. Kept only in a keyed pool. */
    public long usedOrder;

    protected Slot(int index, Damage damage) {
        super(damage);
        this.index = index;
    }

    /** Whether the slot is leased, but so that the pool will take it back as soon as it looks. */
    public abstract boolean isAbandoned();
}
