package dev.pooled;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;

/**
 * Keeps a race of two steps close, by starting the loser of each round earlier in the next. With fixed offsets, one
 * step may win every round on a busy machine, and the test would pass without having seen a race.
 */
final class HeadStart {
    private static final long SMALLEST_CHANGE = 20;
    private static final long LONGEST_SPIN = TimeUnit.MICROSECONDS.toNanos(50);
    private static final long LONGEST = TimeUnit.MILLISECONDS.toNanos(50);

    private long nanos;
    private long change = SMALLEST_CHANGE;
    private boolean firstWonLast;
    private int winsOfFirst;
    private int winsOfSecond;

    /** How much earlier the first step starts. It is negative while the second has the head start. */
    long nanos() {
        return nanos;
    }

    /** Runs the steps on two threads. */
    void run(Race race, Runnable first, Runnable second) {
        race.run(delayed(first, -nanos), delayed(second, nanos));
    }

    /** Runs both steps on this thread, where they race to affect another. */
    void runHere(Runnable first, Runnable second) {
        (nanos >= 0 ? first : second).run();
        delayed(nanos >= 0 ? second : first, Math.abs(nanos)).run();
    }

    /** Notes a round's outcome. The change grows while one step keeps winning, and shrinks when they take turns. */
    void record(boolean firstWon) {
        if (firstWon) {
            winsOfFirst++;
        } else {
            winsOfSecond++;
        }
        change = firstWon == firstWonLast ? Math.min(change * 3 / 2, LONGEST) : Math.max(change / 3, SMALLEST_CHANGE);
        nanos = Math.max(-LONGEST, Math.min(nanos + (firstWon ? -change : change), LONGEST));
        firstWonLast = firstWon;
    }

    void assertBothOutcomes() {
        assertThat(winsOfFirst).as("rounds that the first step won").isPositive();
        assertThat(winsOfSecond).as("rounds that the second step won").isPositive();
    }

    @SuppressWarnings("ThreadPriorityCheck") // The yield only saves time.
    private static Runnable delayed(Runnable step, long delay) {
        return () -> {
            long start = System.nanoTime();
            while (System.nanoTime() - start < delay) {
                // With few cores, a long spin would hold up the very step that has the head start.
                if (delay > LONGEST_SPIN) {
                    Thread.yield();
                }
            }
            step.run();
        };
    }
}
