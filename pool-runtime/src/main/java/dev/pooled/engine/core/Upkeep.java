package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.event.SeenLease;
import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.engine.slot.Slot;
import java.util.concurrent.TimeoutException;

/**
 * Looks after the slots as time passes: the timed options, leases that were dropped, and callers who hang in a hook.
 *
 * <p>The fast path reads no clock, so ages are learnt by sampling: a slot whose turn has not changed since a sample has
 * been in it at least that long. Lending checks the limits exactly, so a sweep only has to come often enough to get rid of
 * items, and to have their replacements ready.
 */
@UnderLock
final class Upkeep<T> {
    private static final int SWEEPS_PER_PERIOD = 8;

    /** Finer, to keep retirements spread over the last tenth of a lifetime. */
    private static final int SWEEPS_PER_LIFETIME = 100;

    private final Partition<T> partition;
    private final Rules rules;
    private final Time time;
    private final Events events;
    private final Stock stock;
    private final Health health;
    private final Outbox outbox;
    private final Inventory<T> inventory;
    private final Job.Source<T> jobs;

    private long nextSample;
    private long nextLookAtCallers = Time.NEVER;

    /** The {@link Rules#itemRulesVersion} that the places agree with, so that a resize need not walk them. */
    private int knownVersion;

    Upkeep(Partition<T> partition, Stock stock, Health health, Inventory<T> inventory, Job.Source<T> jobs) {
        this.partition = partition;
        this.rules = partition.pool.rules;
        this.time = partition.pool.time;
        this.events = partition.events;
        this.stock = stock;
        this.health = health;
        this.outbox = stock.outbox;
        this.inventory = inventory;
        this.jobs = jobs;
    }

    /** Forgets what held only under earlier options. */
    void readRules() {
        partition.idle.shrinks = rules.shrinks();
        int version = rules.itemRulesVersion;
        if (version == knownVersion) {
            return;
        }
        long horizon = Time.after(time.now(), lead());
        for (Place<T> place : inventory.places()) {
            place.nearsEnd &= horizon >= rules.expiry(place);
            if (rules.leakThreshold == Time.NEVER) {
                place.takenBy = null;
            }
        }
        knownVersion = version;
    }

    private long interval() {
        long period = Math.min(
                Math.min(rules.idleTimeout, rules.keepAlive), Math.min(rules.leakThreshold, rules.maxLeaseTime));
        return Math.max(
                Time.MILLISECOND,
                Math.min(part(period, SWEEPS_PER_PERIOD), part(rules.maxLifetime, SWEEPS_PER_LIFETIME)));
    }

    /** How long before an item expires its replacement is ordered. */
    private long lead() {
        return 2 * Math.min(rules.maxLifetime / 4, Time.after(interval(), health.creationTook));
    }

    private static long part(long period, int parts) {
        return period == Time.NEVER ? Time.NEVER : period / parts;
    }

    // Leases

    /** Like {@link #sample}, at a cost of about a hundredth of the time that callers wait. */
    boolean sampleIfDue(long now) {
        return now >= nextSample && sample(now);
    }

    /** Lets a timeout tell how old the leases are, and finds dropped ones. Returns whether an item has come back. */
    boolean sample(long now) {
        for (Place<T> place : inventory.places()) {
            place.sample(time);
        }
        partition.idle.notePeak(IdleSlots.leased(inventory.places()));
        nextSample = now + Time.MILLISECOND + inventory.places().size() * 10L * Time.MICROSECOND;
        return collectDropped();
    }

    /** Deals with the leases that have become unreachable. Returns whether an item has come back. */
    boolean collectDropped() {
        if (!partition.pool.tracking.isUsed()) {
            return false;
        }
        boolean found = false;
        for (Place<T> place : inventory.places()) {
            LeaseTracker tracker = place.tracker;
            if (tracker == null || !place.isOn(tracker.turn) || !tracker.refersTo(null)) {
                continue;
            }
            if (!tracker.used) {
                found |= inventory.takeBackUnused(place, tracker.turn);
            } else if (Slot.isSameTurn(place.sample(time), tracker.turn) && !place.reported) {
                // Its item may still be in use, so it stays out.
                long age = place.leaseAge(time.now());
                Throwable takenBy = place.takenBy;
                outbox.report(() -> events.leaseDropped(age, takenBy));
                place.reported = true;
            }
        }
        return found;
    }

    // Callers who run an inline check or reset themselves

    void watchCallers(long now) {
        long pause =
                Math.max(Time.MILLISECOND, Math.min(Health.SLOW / 4, rules.timeout(Step.CHECK) / SWEEPS_PER_PERIOD));
        nextLookAtCallers = Math.min(nextLookAtCallers, now + pause);
        outbox.watch(nextLookAtCallers, now);
        partition.watched = true;
    }

    boolean watchesCallers() {
        return nextLookAtCallers != Time.NEVER;
    }

    /** Has the factory abort the item of a caller who hangs. The watch ends once no caller is in a hook. */
    void lookAtCallersIfDue(long now) {
        if (now < nextLookAtCallers) {
            outbox.watch(nextLookAtCallers, now);
            return;
        }
        partition.watched = false;
        boolean anyRunning = false;
        for (Place<T> place : inventory.places()) {
            long word = place.sample(time);
            if ((Slot.isChecking(word) || Slot.isResetting(word)) && !place.reported) {
                anyRunning = true;
                inspect(place, word, now - place.sampledSince);
            }
        }
        nextLookAtCallers = Time.NEVER;
        if (anyRunning) {
            watchCallers(now);
        }
    }

    private void inspect(Place<T> place, long turn, long age) {
        Step step = Slot.isChecking(turn) ? Step.CHECK : Step.RESET;
        if (step == Step.CHECK && age >= health.slowCheck(rules.timeout(step))) {
            partition.fitness.suspendInlineChecks(true);
        }
        T item = place.item;
        // Marked first, so that the item is not lent again even if its hook returns before the abort.
        if (age >= rules.timeout(step) && place.markFailed(turn)) {
            TimeoutException timeout = step.timeout("did not return", rules);
            outbox.post(Deferred.of(() -> jobs.abort(item, () -> place.isOn(turn))));
            outbox.report(() -> events.warn("a caller is stuck, so its item is aborted", timeout));
            place.reported = true;
        }
    }

    // The timed options

    /** Sees to it that sweeps run, if the pool has items that a timed option applies to. */
    void schedule(long now) {
        long interval = interval();
        if (inventory.items() > 0 && !stock.closed) {
            Scheduler.Alarm ofAllKeys = rules.keyed ? partition.pool.sweeps : null;
            long from = ofAllKeys != null && interval != Time.NEVER ? now - now % interval : now;
            stock.nextSweep = Math.min(stock.nextSweep, Time.after(from, interval));
            (ofAllKeys == null ? outbox.upkeep : ofAllKeys).ringBy(stock.nextSweep);
        } else if (inventory.items() > 0 && rules.maxLeaseTime != Time.NEVER) {
            // Or a leak would keep a closed pool from ever being empty.
            stock.nextSweep = Math.min(stock.nextSweep, Time.after(now, interval));
            outbox.watch(stock.nextSweep, now);
        }
    }

    void sweepIfDue(long now) {
        if (now >= stock.nextSweep) {
            if (rules.keyed && rules.idleTimeout != Time.NEVER) {
                noteUse(now);
            }
            if (rules.maxLifetime != Time.NEVER) {
                orderReplacements(now);
            }
            for (Place<T> place : inventory.places()) {
                tend(place, now);
            }
            if (rules.idleTimeout != Time.NEVER && inventory.places().size() > 1) {
                partition.idle.forgetHints();
            }
            stock.nextSweep = Time.NEVER;
        }
        schedule(now);
    }

    private void noteUse(long now) {
        int stamps = 0;
        boolean inUse = stock.unusedSince == Time.NEVER;
        for (Place<T> place : inventory.places()) {
            stamps += (int) Slot.stamp(place.word);
            inUse |= Slot.isWithCaller(place.word);
        }
        stock.unusedSince = inUse || stamps != stock.stampsAtSweep ? now : stock.unusedSince;
        stock.stampsAtSweep = stamps;
        inventory.keepsMin &= !isUnused(now);
    }

    /** Whether this is a key whose {@code min} need not be kept, because its last item in use is about to time out. */
    boolean isUnused(long now) {
        return rules.idleTime(stock.unusedSince, now) >= rules.idleTimeout - interval();
    }

    /** Replaces the items that are about to expire, if {@code min} needs them or callers have been using them. */
    private void orderReplacements(long now) {
        long lead = lead();
        int spare = inventory.spare() + inventory.expected();
        for (Place<T> place : inventory.places()) {
            spare -= place.nearsEnd && isInPool(place) ? 1 : 0;
        }
        for (Place<T> place : inventory.places()) {
            if (!place.nearsEnd && isInPool(place) && now >= rules.expiry(place) - lead && now < rules.expiry(place)) {
                long word = place.sample(time);
                boolean inUse = Slot.stamp(word) != place.unusedStamp
                        && (!Slot.isUnused(word) || now - place.sampledSince < rules.maxLifetime / 2);
                place.nearsEnd = true;
                if (inUse || spare <= 0) {
                    inventory.renewals++;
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
        long word = place.sample(time);
        long age = Slot.isLeased(word) ? place.leaseAge(now) : now - place.sampledSince;
        place.nearsEnd |= Slot.isWithCaller(word) && now >= rules.expiry(place);
        if (Slot.isLeased(word) && age >= rules.leakThreshold && !place.reported) {
            Throwable takenBy = place.takenBy;
            outbox.report(() -> events.leakSuspected(age, takenBy));
            place.reported = true;
        }
        if (Slot.isLeased(word) && age >= rules.maxLeaseTime && place.hasArrived(word)) {
            takeBack(place, word, age);
        }
        if (!Slot.isUnused(word)) {
            return;
        }
        // Above min, a keep-alive check does not save an item that nobody uses. Nor does being new, if nobody uses its
        // key.
        DestroyReason unfit = inventory.spare() > 0
                        && rules.idleTime(Math.min(place.since, stock.unusedSince), now) >= rules.idleTimeout
                ? DestroyReason.IDLE_TIMEOUT
                : partition.fitness.whyUnfit(place, now);
        // One sweep may find both due.
        boolean isKeptAlive =
                unfit == DestroyReason.IDLE_TIMEOUT && inventory.spare() <= 0 && rules.keepAlive < rules.idleTimeout;
        boolean needsKeepAlive = Math.min(age, now - place.checkedAt) >= rules.keepAlive;
        if ((unfit != null || needsKeepAlive) && inventory.reserveUnused(place, word)) {
            if (unfit == null || isKeptAlive) {
                inventory.check(place, Integer.MAX_VALUE);
            } else {
                inventory.destroy(place, unfit);
            }
        }
    }

    /** Ends a lease in its holder's stead. Whatever the holder does afterwards names an old turn. */
    @SuppressWarnings("ReferenceEquality")
    private void takeBack(Place<T> place, long lease, long age) {
        SeenLease seen = new SeenLease(place.holder(), age, place.takenBy, null);
        boolean suspected = place.reported;
        if (inventory.takeBack(place, lease)) {
            // Posted first, so that the log may still find the holder where it hangs.
            outbox.report(() -> events.leaseTakenBack(seen, suspected, Slot.isTimed(lease)));
            // Its holder may be in the middle of a call, which destroy would have to wait for.
            T item = place.item;
            outbox.post(Deferred.of(() -> jobs.abort(item, () -> place.item == item)));
            inventory.destroy(place, DestroyReason.MAX_LEASE_TIME);
        }
    }
}
