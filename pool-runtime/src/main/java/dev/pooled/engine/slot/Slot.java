package dev.pooled.engine.slot;

/** A word that says who has one item, and the links by which {@link IdleSlots} finds it. */
public abstract class Slot extends SlotWord {
    private static final long ARRIVED = 1L << Integer.SIZE;

    public final int index;

    /** The entry below this one on the idle stack. Belongs to whoever listed the slot. */
    int below;

    /** Set when an error has left the slot listed, but not on the stack. */
    volatile boolean offStack;

    // Guesses that anybody may write: the hint cell of the last thread to release this slot, and what it held before.
    int releasedBy = -1;
    int releasedAfter;

    /**
     * The id of the thread that took the slot last, or has used its item since, and above it {@link #hasArrived} and the
     * low bits of that turn's stamp. A taker writes it after the word, so without the stamp, the holder before could take the
     * lease for its own.
     */
    private long holder;

    /** When the slot was last used, by a {@link UseOrder}. Kept only in a keyed pool. */
    public long usedOrder;

    protected Slot(int index, Damage damage) {
        super(damage);
        this.index = index;
    }

    /**
     * Looks at the slot, and returns how long no caller is known to have used it, or 0 if it has no item to give up now.
     * What the pool does by itself, such as a keep-alive check or a replacement, is no use. A lease reads no clock, so a
     * slot that has been leased since the look before counts as just used. But a single lease since a look that is over
     * {@code quiet} old is no sign of a busy owner, and counts as that long ago.
     *
     * @param presume whether any number of leases counts so
     */
    public final long rested(long now, long quiet, boolean presume) {
        long seen = word;
        long leases = stamp(seen) - seenStamp;
        boolean isFree = isUnused(seen) || isAbandoned();
        if (isWithCaller(seen) && !isFree) {
            usedAt = now;
        } else if (leases != 0 || usedAt < -quiet || presume) {
            usedAt = presume || (leases <= 1 && now - seenAt >= quiet) ? now - quiet : now;
        }
        seenStamp = stamp(seen);
        seenAt = now;
        return isFree ? now - usedAt : 0;
    }

    /** For a holder: notes that the present lease is not its only one, but makes this many. */
    public final void setDepth(int held) {
        depthStamp = (int) stamp(word) << 3 | held;
    }

    /** For a holder: how many items it had once it had this lease. */
    public final int depth() {
        return (depthStamp & ~7) == (int) stamp(word) << 3 ? Math.max(1, depthStamp & 7) : 1;
    }

    /** For a holder who asks for another item: returns whether that is the first time during this lease. */
    public final boolean markNested() {
        int stamp = (int) stamp(word);
        boolean first = nestedStamp != stamp;
        nestedStamp = stamp;
        return first;
    }

    /** Whether this thread has a lease on the slot. */
    public final boolean isHeldBy(int thread) {
        long seen = word;
        return isLeased(seen) && isHolder(thread, seen);
    }

    public final boolean isHolder(int thread, long turn) {
        return (holder & ~ARRIVED) == holderIn(thread, turn);
    }

    private static long holderIn(int thread, long turn) {
        return stamp(turn) << (Integer.SIZE + 1) | Integer.toUnsignedLong(thread);
    }

    public final void setHolder(int thread, long turn, boolean arrived) {
        holder = holderIn(thread, turn) | (arrived ? ARRIVED : 0);
    }

    /**
     * Whether the taker has read its turn and its item. Until then the pool must not end the turn: a thread that was held up
     * would go on to read those of the next holder.
     */
    public final boolean hasArrived(long turn) {
        return holder >>> Integer.SIZE == (holderIn(0, turn) | ARRIVED) >>> Integer.SIZE;
    }

    /** It may be that of an earlier turn. */
    public final int holder() {
        return (int) holder;
    }

    /** Whether the slot is leased, but so that the pool will take it back as soon as it looks. */
    public abstract boolean isAbandoned();
}
