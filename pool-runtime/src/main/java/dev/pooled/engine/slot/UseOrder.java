package dev.pooled.engine.slot;

/**
 * Numbers releases, so that the longest idle item can be found without a reading of the clock for each.
 *
 * <p>Each thread counts in a cell of its own, and now and then raises a floor that all share. So the order is exact
 * within a thread, and between threads to within a few releases. Races only blur it.
 */
public final class UseOrder {
    private static final int LEAD = 64;

    private final long[] latest = new long[IdleSlots.HINTS];
    private long floor;

    public long next() {
        int cell = IdleSlots.hintCell();
        long base = floor;
        long number = Math.max(latest[cell], base) + 1;
        latest[cell] = number;
        if (number - base >= LEAD) {
            floor = number;
        }
        return number;
    }

    /** Like {@link #next}, but above every number that any thread has had, and below every later one. */
    public long nextForAll() {
        floor += LEAD;
        return floor;
    }
}
