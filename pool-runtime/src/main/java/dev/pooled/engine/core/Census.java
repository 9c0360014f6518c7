package dev.pooled.engine.core;

import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Slot;
import dev.pooled.internal.Counts;
import java.util.Optional;
import java.util.function.LongFunction;

/** Counts what a pool holds, for its stats and for the text of a timeout. */
@UnderLock
final class Census<T> {
    private final Rules rules;
    private final Events events;
    private final Refusals refusals;
    private final Capacity capacity;
    private final Places<T> places;
    private final FactoryCalls<T> calls;
    private final WaitQueue<T> waiters;
    private final Supply<T> supply;
    private final Upkeep<T> upkeep;

    Census(
            Rules rules,
            Events events,
            Refusals refusals,
            Capacity capacity,
            Places<T> places,
            FactoryCalls<T> calls,
            WaitQueue<T> waiters,
            Supply<T> supply,
            Upkeep<T> upkeep) {
        this.rules = rules;
        this.events = events;
        this.refusals = refusals;
        this.capacity = capacity;
        this.places = places;
        this.calls = calls;
        this.waiters = waiters;
        this.supply = supply;
        this.upkeep = upkeep;
    }

    Counts count(long now) {
        int idle = 0;
        int leased = 0;
        long leases = -events.undelivered() - places.turnsWithoutLease();
        for (Place<T> place : places.all()) {
            long word = place.word;
            idle += Slot.isIdle(word) ? 1 : 0;
            leased += Slot.isLeased(word) ? 1 : 0;
            leases += Slot.leases(word);
        }
        return new Counts(
                supply.items(),
                idle,
                leased,
                waiters.size(),
                calls.overdue(),
                leases,
                places.created(),
                places.destroyed(),
                events.leaseExceptions(),
                events.preparationExceptions(),
                events.suspectedLeaks(),
                Optional.ofNullable(supply.currentFailure(now)).map(Outcome.Failed::cause));
    }

    /**
     * Looks at the pool once, for all who time out now.
     *
     * @return the refusal for a caller who has waited since a given time
     */
    LongFunction<Refusal> timeouts(long now, String goal) {
        Counts counts = count(now);
        String state = describe(counts, now);
        Throwable cause = counts.creationFailure().orElse(null);
        return since -> refusals.timedOut(now - since, goal, state, cause);
    }

    private String describe(Counts counts, long now) {
        int max = capacity.max();
        String text = (counts.leased() >= max ? "; the pool is exhausted" : "") + " (leased=" + counts.leased()
                + ", available=" + counts.available() + ", waiting=" + counts.queued() + ", creating="
                + calls.wanted(Step.CREATE) + ", checking=" + calls.wanted(Step.CHECK) + ", destroying="
                + calls.wanted(Step.DESTROY) + ", overdue=" + counts.overdueHooks() + ", max=" + max + ")";
        if (counts.leased() > 0) {
            text += "; the oldest lease has been out for at least " + Time.text(upkeep.oldestLease(now))
                    + (rules.leakThreshold == Time.NEVER ? " (leakThreshold shows who took it)" : "");
        }
        FactoryCall<T> longest = calls.longestRunning();
        if (longest != null && longest.running != null) {
            text += "; a call of " + longest.running.methods + " has been running for "
                    + Time.text(now - longest.runningSince);
        }
        return text;
    }
}
