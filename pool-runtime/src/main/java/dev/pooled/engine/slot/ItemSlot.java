package dev.pooled.engine.slot;

/** Keeps the item on the cache line of its word. The JVM would lay it out behind all the numbers of a subclass. */
public abstract class ItemSlot<T> extends Slot {
    /** Null only while the slot is vacant or its item is being created. */
    @SuppressWarnings("NullAway")
    public T item;

    protected ItemSlot(int index, Damage damage) {
        super(index, damage);
    }
}
