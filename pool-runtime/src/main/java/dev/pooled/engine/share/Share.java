package dev.pooled.engine.share;

import dev.pooled.engine.slot.Gate;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.engine.slot.Slot;
import org.jspecify.annotations.Nullable;

/** One partition's part of a {@link Total}, whose lock guards all that is not volatile or final. */
public final class Share {
    /** An idle item that the total has taken, as a caller would, for its partition to destroy. */
    public record Eviction(Slot slot, long turn, @Nullable Eviction next) {}

    final IdleSlots<?> slots;
    final Gate<?> gate;

    /** Has the partition settle. Never called under a lock. */
    final Runnable wake;

    // As in its latest usage, less what has been granted since.
    int taken;
    int working;
    int leaving;
    int creating;
    int wanted;
    int wished;
    boolean stalled;
    boolean clogged;

    /** Places that are the partition's, and that it has yet to collect. */
    volatile int granted;

    volatile @Nullable Eviction evictions;

    /** Whether it should offer the total each item that comes back. */
    volatile boolean called;

    /** Since when it has been in line. No two shares have the same. */
    long since;

    /** When it last had to wait for a place. */
    long shortAt = Long.MIN_VALUE / 2;

    /** Until when it may keep its only item while others have none. */
    long turnEnds;

    // The list of shares that hold or want a place. A share that leaves keeps its link, for readers without the lock.
    volatile @Nullable Share next;

    @Nullable
    Share previous;

    boolean listed;

    @Nullable
    Share nextToWake;

    boolean awaitsWaking;

    public Share(IdleSlots<?> slots, Gate<?> gate, Runnable wake) {
        this.slots = slots;
        this.gate = gate;
        this.wake = wake;
    }

    public boolean isCalled() {
        return called;
    }

    public @Nullable Eviction nextEviction() {
        return evictions;
    }

    /** Whether it has asked for places that it has not got. A grant may have changed that just now, and then wakes it. */
    public boolean isShort() {
        return wanted + wished > 0;
    }

    /** Whether reporting this would change nothing, so that leases of existing items need not take the total's lock. */
    public boolean isAsReported(Usage usage) {
        return granted == 0
                && !called
                && taken == usage.taken()
                && working == usage.working()
                && leaving == usage.leaving()
                && creating == usage.creating()
                && wanted == usage.wanted()
                && wished == usage.wished()
                && stalled == usage.stalled()
                && clogged == usage.clogged();
    }

    /** Those with the highest give way to those with the lowest. */
    int rank() {
        return working + granted;
    }

    /** Those with the lowest get a free place first. Items that do not come back are no reason to go last. */
    int rankInLine() {
        return stalled && granted + creating == 0 ? 0 : rank();
    }
}
