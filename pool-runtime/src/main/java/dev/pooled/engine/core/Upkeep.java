package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.engine.slot.Slot;
import org.jspecify.annotations.Nullable;

/**
 * The timed options: idle time, keep-alive, lifetime and leaks. Lending checks the limits exactly, so a sweep only has
 * to come often enough to get rid of items, and to have their replacements ready.
 */
@UnderLock
final class Upkeep<T> {
    private static final int SWEEPS_PER_PERIOD = 8;

    /** Finer, to keep retirements spread over the last tenth of a lifetime. */
    private static final int SWEEPS_PER_LIFETIME = 100;

    private final Rules rules;
    private final Fitness fitness;
    private final Events events;
    private final IdleSlots<Place<T>> idle;
    private final Timers timers;
    private final Scheduler.@Nullable Alarm sweepsOfAllKeys;
    private final Outbox outbox;
    private final Places<T> places;
    private final Stock<T> stock;
    private final Supply<T> supply;
    private final Growth<T> growth;
    private final long interval;

    Upkeep(
            Setup<T> setup,
            Stock<T> stock,
            Timers timers,
            Outbox outbox,
            Places<T> places,
            Supply<T> supply,
            Growth<T> growth) {
        this.rules = setup.rules();
        this.fitness = setup.fitness();
        this.events = setup.events();
        this.idle = setup.idle();
        this.timers = timers;
        this.sweepsOfAllKeys = setup.common().sweeps;
        this.outbox = outbox;
        this.places = places;
        this.stock = stock;
        this.supply = supply;
        this.growth = growth;
        long period = Math.min(rules.idleTimeout, Math.min(rules.keepAlive, rules.leakThreshold));
        this.interval = Math.max(
                Time.MILLISECOND,
                Math.min(part(period, SWEEPS_PER_PERIOD), part(rules.maxLifetime, SWEEPS_PER_LIFETIME)));
    }

    private static long part(long period, int parts) {
        return period == Time.NEVER ? Time.NEVER : period / parts;
    }

    /** Sees to it that sweeps run, if the pool has items that a timed option applies to. */
    void schedule(long now) {
        if (supply.items() > 0 && !supply.isClosed()) {

            long from = sweepsOfAllKeys != null && interval != Time.NEVER ? now - now % interval : now;
            stock.nextSweep = Math.min(stock.nextSweep, Time.after(from, interval));
            if (sweepsOfAllKeys == null) {
                timers.ringForUpkeep(stock.nextSweep);
            } else {
                sweepsOfAllKeys.ringBy(stock.nextSweep);
            }
        }
    }

    void sweepIfDue(long now) {
        if (now >= stock.nextSweep) {
            if (rules.maxLifetime != Time.NEVER) {
                orderReplacements(now);
            }
            for (Place<T> place : places.all()) {
                tend(place, now);
            }
            if (rules.idleTimeout != Time.NEVER && places.all().size() > 1) {
                idle.forgetHints();
            }
            stock.nextSweep = Time.NEVER;
        }
        schedule(now);
    }

    /** Replaces the items that are about to expire, if {@code min} needs them or callers have been using them. */
    private void orderReplacements(long now) {
        long lead = Math.min(rules.maxLifetime / 2, 2 * (interval + stock.creationTook));
        int spare = supply.spare() + growth.expected();
        for (Place<T> place : places.all()) {
            spare -= place.nearsEnd && isInPool(place) ? 1 : 0;
        }
        for (Place<T> place : places.all()) {
            if (!place.nearsEnd && isInPool(place) && now >= place.expiresAt - lead && now < place.expiresAt) {
                long word = places.sample(place);
                boolean inUse = Slot.stamp(word) != place.unusedStamp
                        && (!Slot.isIdle(word) || now - place.sampledSince < rules.maxLifetime / 2);
                place.nearsEnd = true;
                if (inUse || spare <= 0) {
                    growth.renew();
                } else {
                    spare--;
                }
            }
        }
    }

    private static boolean isInPool(Place<?> place) {
        return !Slot.isVacant(place.word) && (place.call == null || place.call.purpose == Step.CHECK);
    }

    private void tend(Place<T> place, long now) {
        long word = places.sample(place);
        long age = now - place.sampledSince;
        place.nearsEnd |= Slot.isWithCaller(word) && now >= place.expiresAt;
        if (Slot.isLeased(word) && age >= rules.leakThreshold && !place.reported) {
            Throwable takenBy = place.takenBy;
            outbox.report(() -> events.leakSuspected(age, takenBy));
            place.reported = true;
        }
        if (!Slot.isIdle(word)) {
            return;
        }
        // Above min, a keep-alive check does not save an item that nobody uses.
        DestroyReason unfit = supply.spare() > 0 && now - place.since >= rules.idleTimeout
                ? DestroyReason.IDLE_TIMEOUT
                : fitness.whyUnfit(place, now);
        boolean needsKeepAlive = Math.min(age, now - place.checkedAt) >= rules.keepAlive;
        if ((unfit != null || needsKeepAlive) && place.tryTake(word, Slot.TO_RESERVE)) {
            if (unfit == null) {
                supply.check(place, Integer.MAX_VALUE);
            } else {
                supply.destroy(place, unfit);
            }
        }
    }
}
