package dev.pooled.bench.plan;

import java.util.List;

/**
 * A bound on Pooled's figure.
 *
 * @param kind what is compared, and in which direction
 * @param bound a factor, nanoseconds or bytes, as the kind says
 * @param rivals the best of these is the yardstick; none stands for all the row's pools
 */
public record Goal(Kind kind, double bound, List<Peer> rivals) {
    /** What a goal compares. */
    public enum Kind {
        /** The rival's time over ours is at least the bound. */
        SPEED,
        /** Our time over the rival's is at most the bound. */
        TIME,
        /** Our time less the rival's is at most the bound. */
        EXTRA_TIME,
        /** The rival's longest wait over ours is above the bound. */
        WAIT,
        /** We allocate fewer bytes per operation than the bound. */
        ALLOCATION,
        /** Our creations per lease over the rival's are at most the bound. */
        CREATIONS,
        /** We keep fewer bytes of heap than the bound. */
        HEAP
    }

    /** The smallest object takes 16 bytes. Less than one per operation is the harness's own. */
    public static final Goal NO_ALLOCATION = new Goal(Kind.ALLOCATION, 1, List.of());

    public static final Goal NO_MORE_CREATIONS = new Goal(Kind.CREATIONS, 1, List.of());

    public static Goal heapUnder(int bytes) {
        return new Goal(Kind.HEAP, bytes, List.of());
    }

    public static Goal speed(double factor, Peer... rivals) {
        return new Goal(Kind.SPEED, factor, List.of(rivals));
    }

    public static Goal time(double factor, Peer... rivals) {
        return new Goal(Kind.TIME, factor, List.of(rivals));
    }

    public static Goal extraNanos(double nanos, Peer rival) {
        return new Goal(Kind.EXTRA_TIME, nanos, List.of(rival));
    }

    public static Goal shorterWait(double factor, Peer... rivals) {
        return new Goal(Kind.WAIT, factor, List.of(rivals));
    }
}
