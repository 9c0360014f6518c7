package dev.pooled.engine.slot;

/** Keeps a slot's word off the cache line of whatever lies before it, with the two fields that only errors touch. */
abstract class SlotPadding {
    public final Damage damage;

    /** The latest turn that its owner could not end. See {@link Damage}. */
    public volatile long dropped;

    @SuppressWarnings("unused")
    private long pad1, pad2, pad3, pad4, pad5;

    SlotPadding(Damage damage) {
        this.damage = damage;
    }
}
