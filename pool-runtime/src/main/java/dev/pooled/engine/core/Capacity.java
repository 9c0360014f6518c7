package dev.pooled.engine.core;

/** How many items the pool keeps, and how many places it may take. */
@UnderLock
final class Capacity {
    private int min;
    private int max;

    Capacity(int min, int max) {
        resize(min, max);
    }

    void resize(int min, int max) {
        this.min = min;
        this.max = max;
    }

    int min() {
        return min;
    }

    int max() {
        return max;
    }

    /** How many more places can be had now. */
    int room(int placesTaken) {
        return max - placesTaken;
    }

    /** Whether one of these items must go, even though a caller could use it. */
    boolean wantsOneBack(int items) {
        return items > max;
    }
}
