package dev.pooled.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The one word that says who has a slot: a state, three flags, and a stamp that grows with every lease.
 *
 * <pre>
 * VACANT   -&gt; RESERVED   a new item joins
 * IDLE     -&gt; LEASED     a lease on the fast path; the stamp grows
 * IDLE     -&gt; RESERVED   somebody wants to check, hand over or destroy the item
 * RESERVED -&gt; LEASED     lent after that; the stamp grows
 * LEASED   -&gt; IDLE       a release on the fast path
 * LEASED   -&gt; RESERVED   a release that must reset or destroy the item
 * RESERVED -&gt; IDLE       published
 * RESERVED -&gt; VACANT     the item leaves, to be destroyed
 * </pre>
 *
 * <p>Whoever moves a slot to LEASED or RESERVED owns it. Others may still change its flags, so owners too write
 * atomically. A lease ends only against its own stamp, which makes a late or second release harmless.
 */
abstract class SlotWord extends SlotPadding {
    /** Never the word of a slot that holds an item, so it can stand for "no". */
    static final long NONE = 0;

    private static final long VACANT = 0;
    private static final long IDLE = 1;
    private static final long LEASED = 2;
    private static final long RESERVED = 3;
    private static final long STATE = 3;

    /** The slot is on the idle stack. It stays there when taken through a hint, and is skipped when popped. */
    private static final long LISTED = 1 << 2;
    /** The pool was cleared or closed while somebody had the item. */
    private static final long RETIRED = 1 << 3;
    /** The holder's work failed. */
    private static final long FAILED = 1 << 4;

    private static final long FLAGS = LISTED | RETIRED | FAILED;
    private static final int STAMP_SHIFT = 5;
    private static final long ONE_STAMP = 1 << STAMP_SHIFT;

    private static final VarHandle WORD = Handles.of(MethodHandles.lookup(), "word", long.class);

    private volatile long word;

    final long word() {
        return word;
    }

    /** A plain read, for a guess that a compare-and-set then confirms. */
    final long peek() {
        return (long) WORD.get(this);
    }

    /** Whether this lease is still on. It publishes nothing, so it needs no ordering. */
    final boolean isOn(long lease) {
        return isSameTurn((long) WORD.getOpaque(this), lease);
    }

    static boolean isIdle(long word) {
        return (word & STATE) == IDLE;
    }

    static boolean isLeased(long word) {
        return (word & STATE) == LEASED;
    }

    static boolean isVacant(long word) {
        return (word & STATE) == VACANT;
    }

    static boolean isListed(long word) {
        return (word & LISTED) != 0;
    }

    static boolean isRetired(long word) {
        return (word & RETIRED) != 0;
    }

    static boolean hasFailed(long word) {
        return (word & FAILED) != 0;
    }

    /** The number of leases that the slot has seen, over all its items. */
    static long stamp(long word) {
        return word >>> STAMP_SHIFT;
    }

    /** Whether two words show the same state and stamp. */
    static boolean isSameTurn(long one, long other) {
        return ((one ^ other) & ~FLAGS) == 0;
    }

    /** The word of an idle slot once it is taken, as a lease or as a reservation. */
    static long taken(long idle, boolean asLease) {
        return idle + (asLease ? ONE_STAMP + LEASED - IDLE : RESERVED - IDLE);
    }

    /** Takes the slot if it has been idle ever since {@code seen} was read. */
    final boolean tryTake(long seen, boolean asLease) {
        return isIdle(seen) && WORD.compareAndSet(this, seen, taken(seen, asLease));
    }

    final boolean tryReserve(long seen) {
        return tryTake(seen, false);
    }

    /** Records that the slot was popped off the idle stack, and in the same step takes it if it is idle. */
    final boolean unlistAndTake(boolean asLease) {
        long seen;
        do {
            seen = word;
        } while (!WORD.compareAndSet(this, seen, (isIdle(seen) ? taken(seen, asLease) : seen) & ~LISTED));
        return isIdle(seen);
    }

    /** The whole of a release, if the slot is listed and no flag has changed since the lease began. */
    final boolean tryQuickRelease(long lease) {
        return (lease & FLAGS) == LISTED && WORD.compareAndSet(this, lease, lease - LEASED + IDLE);
    }

    /**
     * Ends the owner's turn by making the slot idle and listed. Returns the word before, or {@link #NONE} if the turn
     * is over or the item must not be lent again.
     */
    final long tryMakeIdle(long turn) {
        for (long seen = word; isSameTurn(seen, turn) && (seen & (RETIRED | FAILED)) == 0; seen = word) {
            if (WORD.compareAndSet(this, seen, (seen & ~STATE) | IDLE | LISTED)) {
                return seen;
            }
        }
        return NONE;
    }

    /** Turns a lease into a reservation. Only one caller succeeds for each lease. */
    final boolean tryEndLease(long lease) {
        return tryChange(lease, STATE, RESERVED);
    }

    final void markFailed(long lease) {
        tryChange(lease, FAILED, FAILED);
    }

    /** Flags the item for destruction when its present owner is done. False if that turn is over. */
    final boolean tryRetire(long turn) {
        return tryChange(turn, RETIRED, RETIRED);
    }

    private boolean tryChange(long turn, long mask, long bits) {
        for (long seen = word; isSameTurn(seen, turn); seen = word) {
            if (WORD.compareAndSet(this, seen, (seen & ~mask) | bits)) {
                return true;
            }
        }
        return false;
    }

    /** Turns the caller's reservation into a lease, unless the item has been retired meanwhile. */
    final boolean tryLend() {
        for (long seen = word; !isRetired(seen); seen = word) {
            if (WORD.compareAndSet(this, seen, seen + ONE_STAMP + LEASED - RESERVED)) {
                return true;
            }
        }
        return false;
    }

    final void reserveVacant() {
        long unused = (long) WORD.getAndBitwiseOr(this, RESERVED);
    }

    /** Gives up a reservation for good, and returns the word before. The stamp stays, so old leases stay dead. */
    final long makeVacant() {
        return (long) WORD.getAndBitwiseAnd(this, ~(STATE | RETIRED | FAILED));
    }
}
