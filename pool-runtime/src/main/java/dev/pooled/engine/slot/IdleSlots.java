package dev.pooled.engine.slot;

import dev.pooled.internal.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds an idle slot without a lock and without a scan.
 *
 * <p>A thread first tries its hint, the slot that it used last, which touches no memory that other threads write. Every
 * idle slot is also on a stack, so a missed hint never hides one. Hints and links are indexes: they retain nothing, and
 * writing one needs no garbage-collector barrier.
 *
 * <p>If a method that takes a slot throws, the caller has none.
 *
 * <p>Hints are in a table of 256 cells, indexed by thread id, so virtual threads cost nothing extra. A second guess
 * comes before the stack. If this thread released the hinted slot, the guess is the one that it released before, which
 * serves a thread that takes many items. Otherwise it is the next slot, which serves a thread whose items others
 * return. A pool with {@code idleTimeout} does not try the next slot, because it must keep to its newest items in
 * order to shrink.
 */
public final class IdleSlots<S extends Slot> {
    static final int HINTS = 256;

    /** Odd, so that every cell is used; above 16, so that consecutive thread ids get different cache lines. */
    private static final int HINT_SPREAD = 17;

    /** The stack's top lies in the middle of an array of this length, alone on its cache line. */
    private static final int PADDED = 16;

    /** The top's low half is an index plus one. Its high half counts changes, so that a slow pop cannot be fooled. */
    private static final long ONE_CHANGE = 1L << 32;

    // The leases are counted at each of a slot's first uses, and then now and again.
    private static final int FIRST_USES = 16;
    private static final int NOW_AND_AGAIN = 1_024;

    /** Among more slots than this, only the pool's samples find the peak. */
    private static final int MOST_COUNTED = 256;

    private static final VarHandle CELL = MethodHandles.arrayElementVarHandle(long[].class);
    private static final VarHandle PEAK = Handles.of(MethodHandles.lookup(), "peak", int.class);

    // Plain on purpose: any value is a valid guess, and the slot's word decides.
    private final int[] hints;

    private final long[] stack;

    /** It only steers a guess, so anybody may write it. */
    public boolean shrinks;

    private volatile int peak;

    // Plain too. A stale table only misses a hint; whoever pops a slot is ordered after its push, and so after its
    // registration. Later copies are made under the same lock and published with a fence.
    private @Nullable S[] table = newTable();

    /** A pool that should shrink must keep to its newest items. Any other may take what is cheapest to find. */
    public IdleSlots(boolean shrinks) {
        this(shrinks, new int[HINTS], PADDED);
    }

    private IdleSlots(boolean shrinks, int[] hints, int stackLength) {
        this.shrinks = shrinks;
        this.hints = hints;
        this.stack = new long[stackLength];
    }

    /** Returns a small, empty set for one key of many. They share their hints, since any index is a valid guess. */
    public IdleSlots<S> forOneKey(boolean keyShrinks) {
        return new IdleSlots<>(keyShrinks, hints, 1);
    }

    /** Every slot, in whatever state, and some nulls. Without the pool's lock, the newest may be missing. */
    public @Nullable Slot[] all() {
        return table;
    }

    @SuppressWarnings("unchecked") // Only this class sees it.
    private static <S extends Slot> @Nullable S[] newTable() {
        return (S[]) new Slot[2];
    }

    /** Makes a new slot known. Called under the pool's lock, before the slot is first published. */
    public void register(S slot) {
        @Nullable S[] grown = slot.index < table.length ? table : Arrays.copyOf(table, 2 * table.length);
        grown[slot.index] = slot;
        VarHandle.storeStoreFence();
        table = grown;
    }

    static int hintCell() {
        return ((int) Thread.currentThread().getId() * HINT_SPREAD) & (HINTS - 1);
    }

    /** The slot that this thread used last, in whatever state. */
    public @Nullable S hinted() {
        return at(StackMargin.read(hints, hintCell()));
    }

    /** The slot that was registered with this index, if any. Called under the pool's lock. */
    public @Nullable S withIndex(int index) {
        return index < table.length ? table[index] : null;
    }

    private @Nullable S at(int index) {
        @Nullable S[] slots = table;
        return slots[index & (slots.length - 1)];
    }

    /** Points this thread's hint at a slot that it has just released, and leaves a trail to the one before. */
    public void released(S slot) {
        int cell = hintCell();
        int before = hints[cell];
        if (before != slot.index) {
            slot.releasedBy = cell;
            slot.releasedAfter = before;
            hints[cell] = slot.index;
        }
    }

    /** Points this thread's hint at a slot that it has been given. */
    public void granted(S slot) {
        hints[hintCell()] = slot.index;
    }

    /** Whether no slot is idle, unless one is becoming so just now. */
    public boolean isEmpty() {
        return (int) top() == 0;
    }

    /** Sends every thread back to the stack, so that old hints do not keep more items warm than the load needs. */
    public void forgetHints() {
        Arrays.fill(hints, 0);
    }

    /** Takes an idle slot for the calling thread, given what {@link #hinted} has told it. */
    public @Nullable S take(@Nullable S hinted, long purpose) {
        return hinted != null && hinted.tryTake(hinted.peek(), purpose) ? hinted : takeAnother(hinted, purpose);
    }

    /**
     * Leases the second guess of a thread whose hint has just missed, if that is all there is to do. The stack and the
     * counting of leases are left to {@link #take}, since they would make a lease too big to inline.
     */
    public @Nullable S leaseSecondGuess(@Nullable S hinted) {
        int cell = hintCell();
        S slot = nextGuess(hinted, cell);
        long seen = slot == null ? Slot.NONE : slot.peek();
        if (slot == null || countsLeases(seen + Slot.TO_LEASE) || !slot.tryTake(seen, Slot.TO_LEASE)) {
            return null;
        }
        hints[cell] = slot.index;
        return slot;
    }

    private @Nullable S takeAnother(@Nullable S hinted, long purpose) {
        int cell = hintCell();
        S slot = nextGuess(hinted, cell);
        if (slot == null || !slot.tryTake(slot.peek(), purpose)) {
            slot = pop(purpose);
        }
        if (slot != null) {
            hints[cell] = slot.index;
            try {
                noteTaken(slot.word);
            } catch (Throwable cutShort) {
                slot.dropped = slot.word;
                slot.damage.found = true;
                throw cutShort;
            }
        }
        return slot;
    }

    /**
     * Looks for a new peak of leases after a caller has taken a slot. No lease is counted as it happens. But threads keep to
     * their own slots, so a new peak nearly always needs one that has seldom been used.
     */
    public void noteTaken(long turn) {
        if (countsLeases(turn)) {
            notePeak(leased(Arrays.asList(table)) + (Slot.isChecking(turn) ? 1 : 0));
        }
    }

    private boolean countsLeases(long turn) {
        long uses = Slot.stamp(turn);
        return (uses <= FIRST_USES || uses % NOW_AND_AGAIN == 0) && table.length <= MOST_COUNTED;
    }

    public void notePeak(int leased) {
        int known = peak;
        while (known < leased && !PEAK.compareAndSet(this, known, leased)) {
            known = peak;
        }
    }

    /** The most leases that have been seen at once. */
    public int peak() {
        return peak;
    }

    public static int leased(List<? extends @Nullable Slot> slots) {
        int leased = 0;
        for (Slot slot : slots) {
            leased += slot != null && Slot.isLeased(slot.word) ? 1 : 0;
        }
        return leased;
    }

    /** A good guess spares the stack a pop and a push. */
    private @Nullable S nextGuess(@Nullable S taken, int cell) {
        if (taken == null) {
            return at(0);
        }
        // A thread that returned many items finds them again, newest first.
        if (taken.releasedBy == cell) {
            return at(taken.releasedAfter);
        }
        if (shrinks) {
            return null;
        }
        // A thread whose items are returned by others goes round the pool.
        S neighbour = at(taken.index + 1);
        return neighbour == null ? at(0) : neighbour;
    }

    /** Reserves the idle slot that is highest on the stack. */
    public @Nullable S reserve() {
        return pop(Slot.TO_RESERVE);
    }

    private @Nullable S pop(long purpose) {
        for (long top = top(); (int) top != 0; top = top()) {
            S slot = at((int) top - 1);
            if (slot != null && replaceTop(top, slot.below)) {
                try {
                    if (slot.unlistAndTake(purpose)) {
                        return slot;
                    }
                } catch (Throwable cutShort) {
                    slot.offStack = true;
                    slot.damage.found = true;
                    throw cutShort;
                }
            }
        }
        return null;
    }

    /** Ends the owner's turn and lets others have the slot. False if the turn is over or the item must be destroyed. */
    public boolean publish(S slot, long turn) {
        long before = slot.tryMakeIdle(turn);
        if (before != Slot.NONE && (before & Slot.LISTED) == 0) {
            try {
                push(slot);
            } catch (Throwable cutShort) {
                slot.offStack = true;
                slot.damage.found = true;
                throw cutShort;
            }
        }
        return before != Slot.NONE;
    }

    /** Puts a slot back on the stack, if an error has left it off. Called under the pool's lock. */
    public void repair(S slot) {
        if (slot.offStack) {
            // Cleared first, because the slot may be popped and dropped again as soon as it is pushed.
            slot.offStack = false;
            try {
                push(slot);
            } catch (Throwable cutShort) {
                slot.offStack = true;
                throw cutShort;
            }
        }
    }

    private void push(S slot) {
        long top;
        do {
            top = top();
            slot.below = (int) top;
        } while (!replaceTop(top, slot.index + 1));
    }

    private long top() {
        return (long) CELL.getVolatile(stack, stack.length / 2);
    }

    private boolean replaceTop(long top, int entry) {
        return CELL.compareAndSet(stack, stack.length / 2, top, (top & -ONE_CHANGE) + ONE_CHANGE + entry);
    }
}
