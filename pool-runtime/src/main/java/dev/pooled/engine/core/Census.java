package dev.pooled.engine.core;

import dev.pooled.engine.core.FactoryCall.Status;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.event.Holders;
import dev.pooled.engine.event.SeenLease;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.share.Exhaustion;
import dev.pooled.engine.share.Total;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.engine.slot.Slot;
import dev.pooled.internal.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Counts what a partition holds, for its stats and for the text of a timeout, and tells the log when it is exhausted. */
@UnderLock
final class Census<T> {
    /** A look at more places than this serves for a while, so that a timeout costs the same in a pool of any size. */
    private static final int MANY = 256;

    private static final long LOOK_LASTS_PER_PLACE = 10 * Time.MICROSECOND;

    private final Partition<T> partition;
    private final PoolContext<T> pool;
    private final Events events;
    private final Refusals refusals;
    private final Stock stock;
    private final WaitQueue<T> waiters;
    private final Calls<T> calls;
    private final Inventory<T> inventory;
    private final Growth<T> growth;
    private final SoftLimit<T> softLimit;
    final Exhaustion exhaustion = new Exhaustion();

    /** What the latest timeout saw. */
    private record Look(Tally tally, Holders holders, long goodUntil) {}

    private @Nullable Look latest;
    private long leasesAtLastTimeout;

    /** The waiters that have been added to those of all keys. */
    private int waitersCounted;

    Census(
            Partition<T> partition,
            Stock stock,
            WaitQueue<T> waiters,
            Calls<T> calls,
            Inventory<T> inventory,
            Growth<T> growth,
            SoftLimit<T> softLimit) {
        this.softLimit = softLimit;
        this.partition = partition;
        this.pool = partition.pool;
        this.events = partition.events;
        this.refusals = partition.refusals;
        this.stock = stock;
        this.waiters = waiters;
        this.calls = calls;
        this.inventory = inventory;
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
        long leases = -stock.turnsWithoutLease;
        for (Place<T> place : inventory.places()) {
            long word = place.word;
            leases += Slot.leases(word) + place.delivered;
            items += place.item == null ? 0 : 1;
            if (Slot.isUnused(word)) {
                idle++;
            } else {
                countTaken(tally, place, word, now);
            }
        }
        tally.idle = idle;
        tally.items = items;
        tally.leases = leases;
        partition.idle.notePeak(tally.leased);
        return tally;
    }

    private void countTaken(Tally tally, Place<T> place, long word, long now) {
        if (Slot.isLeased(word)) {
            tally.leased++;
            place.sample(pool.time);
            tally.oldestLease = Math.max(tally.oldestLease, place.leaseAge(now));
        } else if (Slot.isChecking(word) || Slot.isResetting(word)) {
            tally.checking += Slot.isChecking(word) ? 1 : 0;
            tally.resetting += Slot.isResetting(word) ? 1 : 0;
            tally.overdue += place.reported && Slot.isSameTurn(word, place.sampledWord) ? 1 : 0;
        }
    }

    /** Looks whether exhaustion is over, and says if it is not. */
    boolean isStillExhausted(long now) {
        return exhaustion.isRunning() && (exhaustion.isFresh(now) || count(now).exhausted());
    }

    Counts count(long now) {
        Tally tally = tally(now);
        if (tally.withCallers() < inventory.max() || tally.leases > leasesAtLastTimeout) {
            exhaustion.ease();
        }
        if (exhaustion.tryEnd(now, waiters.size() > 0)) {
            stock.outbox.report(events::recovered);
        }
        if (pool.rules.keyed) {
            pool.leases.addAndGet(tally.leases - stock.leasesCounted);
            stock.leasesCounted = tally.leases;
            pool.notePeaks(partition.idle.peak(), stock.peakQueued);
        }
        return new Counts(
                inventory.items(),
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
                Optional.ofNullable(latestFailure(now)),
                tally.oldestLease,
                exhaustion.isRunning(),
                softLimit.size(),
                partition.idle.peak(),
                stock.peakQueued);
    }

    List<SeenLease> leases(long now) {
        List<SeenLease> leases = new ArrayList<>();
        Object key = partition.key == null ? null : partition.key.value();
        for (Place<T> place : inventory.places()) {
            if (Slot.isLeased(place.sample(pool.time))) {
                leases.add(new SeenLease(place.holder(), place.leaseAge(now), place.takenBy, key));
            }
        }
        return leases;
    }

    /** Called when a key has needed a new item, which is when all keys together may have reached a new peak. */
    void countLeasesOfAllKeys() {
        Total total = Objects.requireNonNull(pool.total);
        if (total.isSmall() && pool.peakLeased.get() < pool.options.max()) {
            pool.notePeaks(IdleSlots.leased(total.slots()), 0);
        }
    }

    /** Those who wait only for a check are left out, or each checked lease would write to what all keys share. */
    void countWaitersOfAllKeys() {
        int waiting = Math.max(0, waiters.size() - calls.count(Step.CHECK, Status.ON_TIME));
        if (waiting != waitersCounted) {
            int ofAllKeys = pool.waiters.addAndGet(waiting - waitersCounted);
            waitersCounted = waiting;
            pool.notePeaks(0, ofAllKeys);
        }
    }

    private @Nullable Throwable latestFailure(long now) {
        Outcome.Failed failure = calls.health.latestFailure(now);
        return failure == null ? null : failure.cause();
    }

    /**
     * Looks at the pool once, for all who time out now.
     *
     * @return the refusal for a caller who has waited since a given time
     */
    LongFunction<Refusal> timeouts(long now, String goal, boolean wantedAnItem) {
        if (latest == null || now >= latest.goodUntil) {
            int size = inventory.places().size();
            latest = new Look(
                    tally(now),
                    size == 0 ? Holders.NONE : pool.holders(inventory.places()),
                    size > MANY ? now + size * LOOK_LASTS_PER_PLACE : 0);
        }
        Tally tally = latest.tally;
        // Without a place, it is the total that has something to say.
        Total total = inventory.isShort() ? pool.total : null;
        String state = (total == null ? "" : total.describe()) + describe(tally, now);
        Holders holders = total == null ? latest.holders : pool.holders(total.slots());
        Throwable unanswered = total == null ? null : total.terms().failure();
        Throwable cause = unanswered != null ? unanswered : failureToBlame(now);
        boolean exhausted = total == null && wantedAnItem && tally.withCallers() >= inventory.max();
        leasesAtLastTimeout = exhausted ? tally.leases : leasesAtLastTimeout;
        if (exhausted ? exhaustion.noteTimeout(now) : total != null && total.noteTimeout()) {
            stock.outbox.report(() -> events.exhausted(state, holders));
        }
        return since -> refusals.timedOut(now - since, goal, state, holders, cause);
    }

    /** None that is old, or that an attempt which now hangs has followed. */
    private @Nullable Throwable failureToBlame(long now) {
        FactoryCall<T> hanging = growth.newestSlowCreation();
        return calls.health.isDown() && (hanging == null || hanging.began < calls.health.failedAt())
                ? latestFailure(now)
                : null;
    }

    private String describe(Tally tally, long now) {
        Rules rules = pool.rules;
        int max = inventory.max();
        String text = (tally.withCallers() >= max ? "; the " + (rules.keyed ? "key" : "pool") + " is exhausted" : "")
                + " (leased=" + tally.leased
                + ", available=" + tally.idle
                + ", waiting=" + waiters.size()
                + ", creating=" + calls.wanted(Step.CREATE)
                + ", checking=" + (calls.wanted(Step.CHECK) + tally.checking)
                + ", resetting=" + (calls.wanted(Step.RESET) + tally.resetting)
                + ", destroying=" + calls.wanted(Step.DESTROY)
                + ", cleared=" + (calls.count(Status.ABANDONED) + calls.count(Status.ABANDONED_AND_SLOW))
                + ", overdue=" + calls.count(Status.OVERDUE)
                + (max < pool.options.max() && rules.keyed ? ", maxPerKey=" : ", max=") + max
                + (rules.autoSize ? ", chosenSize=" + softLimit.size() : "") + ")";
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
