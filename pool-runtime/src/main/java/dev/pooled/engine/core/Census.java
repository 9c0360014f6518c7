package dev.pooled.engine.core;

import dev.pooled.engine.core.FactoryCall.Status;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.event.Holders;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.share.Total;
import dev.pooled.engine.slot.Slot;
import dev.pooled.internal.Counts;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Counts what a pool holds, for its stats and for the text of a timeout, and tells the log when it is exhausted. */
@UnderLock
final class Census<T> {
    /** How long no caller must have timed out before exhaustion is over: with an empty queue, and with any. */
    private static final long CALM = Time.SECOND;

    private static final long LONG_CALM = 30 * Time.SECOND;

    private final Rules rules;
    private final Events events;
    private final Refusals refusals;
    private final Outbox outbox;
    private final Common<T> common;
    private final Stock<T> stock;
    private final Capacity<T> capacity;
    private final Places<T> places;
    private final FactoryCalls<T> calls;
    private final WaitQueue<T> waiters;
    private final Supply<T> supply;
    private final Growth<T> growth;

    /** A look at more places than this serves for a while, so that a timeout costs the same in a pool of any size. */
    private static final int MANY = 256;

    private static final long LOOK_LASTS_PER_PLACE = 10 * Time.MICROSECOND;

    /** What the latest timeout saw. */
    private record Look(Tally tally, Holders holders, long goodUntil) {}

    private @Nullable Look latest;
    private boolean exhausted;
    private long lastTimeout;
    private long leasesAtLastTimeout;

    Census(
            Setup<T> setup,
            Stock<T> stock,
            Outbox outbox,
            Capacity<T> capacity,
            Places<T> places,
            FactoryCalls<T> calls,
            WaitQueue<T> waiters,
            Supply<T> supply,
            Growth<T> growth) {
        this.common = setup.common();
        this.stock = stock;
        this.rules = setup.rules();
        this.events = setup.events();
        this.refusals = setup.refusals();
        this.outbox = outbox;
        this.capacity = capacity;
        this.places = places;
        this.calls = calls;
        this.waiters = waiters;
        this.supply = supply;
        this.growth = growth;
    }

    /** One look at every slot's word. */
    private static final class Tally {
        int idle;
        int leased;
        int checking;
        int resetting;
        int overdue;
        int items;
        long leases;
        long oldestLease;

        int withCallers() {
            return leased + checking + resetting;
        }
    }

    private Tally tally(long now) {
        Tally tally = new Tally();
        int idle = 0;
        int items = 0;
        long leases = -events.undelivered() - stock.turnsWithoutLease;
        for (Place<T> place : places.all()) {
            long word = place.word;
            leases += Slot.leases(word);
            items += place.item == null ? 0 : 1;
            if (Slot.isIdle(word)) {
                idle++;
            } else {
                countTaken(tally, place, word, now);
            }
        }
        tally.idle = idle;
        tally.items = items;
        tally.leases = leases;
        return tally;
    }

    private void countTaken(Tally tally, Place<T> place, long word, long now) {
        if (Slot.isLeased(word)) {
            tally.leased++;
            places.sample(place);
            tally.oldestLease =
                    Math.max(tally.oldestLease, now - (Slot.isTimed(word) ? place.since : place.sampledSince));
        } else if (Slot.isChecking(word) || Slot.isResetting(word)) {
            tally.checking += Slot.isChecking(word) ? 1 : 0;
            tally.resetting += Slot.isResetting(word) ? 1 : 0;
            tally.overdue += place.reported && Slot.isSameTurn(word, place.sampledWord) ? 1 : 0;
        }
    }

    boolean isExhausted() {
        return exhausted;
    }

    /** The same, after looking whether that is over. */
    boolean isStillExhausted(long now) {
        return exhausted && (now - lastTimeout < CALM || count(now).exhausted());
    }

    private Look look(long now) {
        if (latest == null || now >= latest.goodUntil) {
            int size = places.all().size();
            latest = new Look(tally(now), holders(places.all()), size > MANY ? now + size * LOOK_LASTS_PER_PLACE : 0);
        }
        return latest;
    }

    Counts count(long now) {
        Tally tally = tally(now);
        boolean relieved = tally.withCallers() < capacity.max() || tally.leases > leasesAtLastTimeout;
        if (exhausted && relieved && now - lastTimeout >= (waiters.size() == 0 ? CALM : LONG_CALM)) {
            outbox.report(events::recovered);
            exhausted = false;
        }
        if (rules.keyed) {
            common.leases.addAndGet(tally.leases - stock.leasesCounted);
            stock.leasesCounted = tally.leases;
        }
        return new Counts(
                supply.items(),
                tally.idle,
                tally.leased,
                waiters.size(),
                calls.count(Status.OVERDUE) + tally.overdue,
                tally.leases,
                stock.created,
                stock.created - tally.items,
                events.leaseExceptions(),
                events.preparationExceptions(),
                events.suspectedLeaks(),
                Optional.ofNullable(growth.latestFailure(now)),
                tally.oldestLease,
                exhausted);
    }

    /**
     * Looks at the pool once, for all who time out now.
     *
     * @return the refusal for a caller who has waited since a given time
     */
    LongFunction<Refusal> timeouts(long now, String goal, boolean wantedAnItem) {
        Look look = look(now);
        Tally tally = look.tally;
        Total total = common.total;
        if (total != null && capacity.isShort()) {
            return timeoutsForLackOfPlaces(total, describe(tally, now), now, goal);
        }
        String state = describe(tally, now);
        Holders holders = look.holders;
        Throwable cause = growth.failureToBlame(now);
        if (wantedAnItem && tally.withCallers() >= capacity.max()) {
            if (!exhausted) {
                outbox.report(() -> events.exhausted(state, holders));
            }
            exhausted = true;
            lastTimeout = now;
            leasesAtLastTimeout = tally.leases;
        }
        return since -> refusals.timedOut(now - since, goal, state, holders, cause);
    }

    private LongFunction<Refusal> timeoutsForLackOfPlaces(Total total, String ownState, long now, String goal) {
        String state = total.describe() + ownState;
        Holders holders = holders(total.slotsInUse());
        Throwable unanswered = total.terms().failure();
        Throwable cause = unanswered != null ? unanswered : growth.failureToBlame(now);
        if (total.noteTimeout()) {
            outbox.report(() -> events.exhausted(state, holders));
        }
        return since -> refusals.timedOut(now - since, goal, state, holders, cause);
    }

    private static Holders holders(List<? extends Slot> slots) {
        int[] threads = new int[slots.size()];
        int found = 0;
        for (Slot slot : slots) {
            if (Slot.isWithCaller(slot.word)) {
                threads[found++] = ((Place<?>) slot).holder;
            }
        }
        return new Holders(Arrays.copyOf(threads, found));
    }

    private String describe(Tally tally, long now) {
        int max = capacity.max();
        String text = (tally.withCallers() >= max ? "; the " + (rules.keyed ? "key" : "pool") + " is exhausted" : "")
                + " (leased=" + tally.leased
                + ", available=" + tally.idle + ", waiting=" + waiters.size() + ", creating="
                + calls.wanted(Step.CREATE)
                + ", checking=" + (calls.wanted(Step.CHECK) + tally.checking) + ", resetting="
                + (calls.wanted(Step.RESET) + tally.resetting) + ", destroying=" + calls.wanted(Step.DESTROY)
                + ", cleared=" + (calls.count(Status.ABANDONED) + calls.count(Status.ABANDONED_AND_SLOW)) + ", overdue="
                + calls.count(Status.OVERDUE) + (max < common.options.max() && rules.keyed ? ", maxPerKey=" : ", max=")
                + max + ")";
        if (tally.leased > 0) {
            text += "; the oldest lease has been out for at least " + Time.text(tally.oldestLease)
                    + (rules.leakThreshold == Time.NEVER ? " (leakThreshold shows where it was taken)" : "");
        }
        FactoryCall<T> longest = calls.longestRunning();
        if (longest != null && longest.running != null) {
            text += "; a call of " + longest.running.methods + " has been running for "
                    + Time.text(now - longest.runningSince);
        }
        return text;
    }
}
