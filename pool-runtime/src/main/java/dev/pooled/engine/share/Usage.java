package dev.pooled.engine.share;

/**
 * What a partition does with its places, and how many more it asks for.
 *
 * @param working items that can be lent, or are being made in good time
 * @param leaving places that will be free in a moment
 * @param creating places whose creation has not ended, however long ago it began
 * @param wanted further places for callers who wait, for which others may have to give up items
 * @param wished further places that nobody waits for, as those for {@code min}
 * @param stalled whether its callers have gone unserved for a while, although it has items
 * @param clogged whether a {@code destroy} of its own is slow, so that the next may be too
 */
public record Usage(
        int taken, int working, int leaving, int creating, int wanted, int wished, boolean stalled, boolean clogged) {}
