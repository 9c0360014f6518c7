package dev.pooled.arbiter;

import org.jspecify.annotations.Nullable;

/** One key or pool, as its {@link Arbiter} knows it. Whatever guards the arbiter guards all that is not volatile. */
public class Member {
    // As in its latest usage, less what has been granted since.
    int held;
    int working;
    int leaving;
    int creating;
    int stuck;
    int wanted;
    int wished;
    int level;
    boolean silent;
    boolean stalled;
    boolean clogged;

    /** Places that are the member's, and that it has yet to collect. */
    volatile int granted;

    /** Whether it stands in line as if it had no item. */
    boolean jumpsLine;

    /** Since when it has been in line. No two members have the same. */
    long since;

    /** When it last had to wait for a place. */
    long shortAt = Long.MIN_VALUE / 2;

    /** Until when it may keep its only item while others have none. */
    long tenureEnds;

    // The list of members that have a place. One that leaves keeps its link, for readers without the lock.
    volatile @Nullable Member next;

    @Nullable
    Member previous;

    boolean listed;

    /** Whether it has asked for places that it has not got. */
    public final boolean isShort() {
        return wanted + wished > 0;
    }

    /** The places that it has asked for on behalf of callers, and has not collected. */
    public final int needs() {
        return wanted + granted;
    }

    public final int level() {
        return level;
    }

    public final boolean isClogged() {
        return clogged;
    }

    /** A place that it has yet to collect counts, or a limit would grant it a second next try. */
    public final boolean isCreating() {
        return creating + granted > 0;
    }

    /** Those with the highest give way to those with the lowest. */
    public final int rank() {
        return working + granted;
    }

    final int rankInLine() {
        return level > 0 ? -level : jumpsLine && granted + creating == 0 ? 0 : rank();
    }

    /** Whether reporting this would change nothing, so that leases of existing items need not reach the arbiter. */
    public boolean isAsReported(Usage usage) {
        return granted == 0
                && held == usage.held()
                && working == usage.working()
                && leaving == usage.leaving()
                && creating == usage.creating()
                && stuck == usage.stuck()
                && wanted == usage.wanted()
                && wished == usage.wished()
                && level == usage.level()
                && silent == usage.silent()
                && stalled == usage.stalled()
                && clogged == usage.clogged();
    }
}
