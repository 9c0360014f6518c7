package dev.pooled.engine;

import dev.pooled.DestroyReason;
import dev.pooled.engine.core.Fitness;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.hook.Hooks;
import dev.pooled.engine.slot.Slot;

/** What a caller does with an item between taking and leasing it: the age limits, and an inline ready check. */
final class LeaseCheck<T> {
    private final Hooks<T> hooks;

    LeaseCheck(Hooks<T> hooks) {
        this.hooks = hooks;
    }

    /**
     * Does what this thread can to turn its check of a place into a lease. Its last step is to change the word.
     *
     * @param takenAt the present, as {@link Fitness#now} gives it
     * @return the lease; or the same turn, if a worker must check or prepare the item; or {@code NONE} if it had to go
     */
    long pass(Group<T> group, Place<T> place, long turn, long takenAt) {
        Fitness fitness = group.setup().fitness();
        long now = takenAt;
        DestroyReason unfit = fitness.whyUnfit(place, now);
        if (unfit == null && fitness.needsCheck(place, now)) {
            // An interrupted thread would fail the check of one healthy item after another.
            if (!fitness.checksInline() || Thread.currentThread().isInterrupted()) {
                return turn;
            }
            if (group.setup().callerHooks().needsWatchdog()) {
                group.wakeWatchdog();
            }
            try {
                if (!hooks.isReadyNow(place)) {
                    return turn;
                }
            } catch (Throwable failure) {
                return fail(group, place, turn, failure);
            }
            now = fitness.now();
            place.checkedAt = Math.max(place.checkedAt, now);
            unfit = fitness.whyUnfit(place, now);
        }
        long lease = unfit == null ? place.tryPassCheck() : Slot.NONE;
        if (lease == Slot.NONE) {
            DestroyReason flagged = Slot.hasFailed(place.word) ? DestroyReason.NOT_READY : DestroyReason.CLEARED;
            group.discard(place, turn, unfit == null ? flagged : unfit);
        }
        return lease;
    }

    private long fail(Group<T> group, Place<T> place, long turn, Throwable failure) {
        Interrupts.keep(failure);
        group.setup().events().preparationFailed(failure, false);
        group.discard(place, turn, DestroyReason.NOT_READY);
        if (failure instanceof StackOverflowError full) {
            // The next item would fare no better on this stack.
            throw full;
        }
        return Slot.NONE;
    }
}
