package dev.pooled.engine;

import dev.pooled.DestroyReason;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.Rules;
import dev.pooled.engine.core.Setup;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.hook.Hooks;
import dev.pooled.engine.slot.Slot;

/** What a caller does with an item between taking and leasing it: the age limit, and an inline ready check. */
final class LeaseCheck<T> {
    private final Rules rules;
    private final Time time;
    private final Events events;
    private final Hooks<T> hooks;
    private final Group<T> group;

    LeaseCheck(Setup<T> setup, Hooks<T> hooks, Group<T> group) {
        this.rules = setup.rules();
        this.time = setup.environment().time();
        this.events = setup.events();
        this.hooks = hooks;
        this.group = group;
    }

    /**
     * Does what this thread can to turn its check of a place into a lease. Its last step is to change the word.
     *
     * @return the lease; or the same turn, if a worker must check or prepare the item; or {@code NONE} if it had to go
     */
    long pass(Place<T> place, long turn) {
        if (rules.needsCheck(place) && !rules.hasExpired(place)) {
            // An interrupted thread would fail the check of one healthy item after another.
            if (!rules.checksInline || Thread.currentThread().isInterrupted()) {
                return turn;
            }
            try {
                if (!hooks.strategy().isReady(place.item)) {
                    place.foundNotReady = true;
                    return turn;
                }
            } catch (Throwable failure) {
                Interrupts.keep(failure);
                events.preparationFailed(failure);
                group.discard(place, turn, DestroyReason.NOT_READY);
                if (failure instanceof StackOverflowError full) {
                    // The next item would fare no better on this stack.
                    throw full;
                }
                return Slot.NONE;
            }
            if (rules.trustWindow != 0) {
                place.checkedAt = time.now();
            }
        }
        boolean expired = rules.hasExpired(place);
        long lease = expired ? Slot.NONE : place.tryPassCheck();
        if (lease == Slot.NONE) {
            group.discard(place, turn, expired ? DestroyReason.MAX_LIFETIME : DestroyReason.CLEARED);
        }
        return lease;
    }
}
