package dev.pooled.engine.share;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.pooled.SharedLimit;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Slot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The places of a pool that has keys, a shared limit, or both. Each partition reports its {@link Usage} when that
 * changes, and is granted places now or later. Where there are none, the longest idle item is evicted; and where none
 * is idle, partitions are called on to yield as {@link Turns} says.
 *
 * <p>A release tells nobody, so while callers wait for a place, the timer looks for idle items. That leaves the fast path
 * as it is, and gives a busy key the time to lease again.
 *
 * <p>Locks are taken in this order: a partition's, this one, the shared limit's. As with a partition, an operation that
 * an error cuts short leaves a mark, and the next one begins with a repair.
 */
public final class Total {
    private static final long SOONEST_LOOK = 200 * Time.MICROSECOND;
    private static final long LATEST_LOOK = 25 * Time.MILLISECOND;

    /**
     * After this long without any change, every partition is woken. One whose own callers have all gone would not notice an
     * operation that an error cut short.
     */
    private static final long AUDIT = Time.SECOND;

    /** The most slots whose holders one message could name. */
    private static final int MOST_LISTED = 1_000;

    private final Time time;
    private final boolean keyed;
    private final Scheduler.Alarm alarm;
    private final WakeUps wakeUps;
    private final Ledger ledger = new Ledger();

    @GuardedBy("this")
    private final Turns turns = new Turns(ledger);

    @GuardedBy("this")
    private final IdleItems idleItems = new IdleItems();

    @GuardedBy("this")
    private final Allowance allowance;

    @GuardedBy("this")
    private boolean unfinished;

    /** When a place last changed hands, or a key without any began to wait. Looks grow rarer from then. */
    @GuardedBy("this")
    private long lastChange;

    @GuardedBy("this")
    private long lastAudit;

    @GuardedBy("this")
    private final Shortage shortage = new Shortage();

    private final Runnable recovered;

    /** {@code recovered} is run, under no lock, when callers have stopped timing out for lack of places. */
    public Total(
            String id,
            Environment environment,
            int max,
            boolean keyed,
            @Nullable SharedLimit limit,
            Runnable recovered) {
        this.recovered = recovered;
        this.time = environment.time();
        this.keyed = keyed;
        this.alarm = environment.scheduler().alarm(this::look);
        this.wakeUps = new WakeUps(() -> alarm.ringBy(time.now()));
        this.allowance = new Allowance(max, limit == null ? null : limit.open(new Member(id)));
    }

    /** The pool as its shared limit sees it. The limit calls this under its own lock, so it takes none of the pool's. */
    private final class Member implements SharedLimit.Member {
        private final String id;
        private final SpareItems spareItems = new SpareItems();

        Member(String id) {
            this.id = id;
        }

        @Override
        public String id() {
            return id;
        }

        @Override
        public int spare() {
            return spareItems.count(ledger.first(), time.now()) + ledger.leaving;
        }

        @Override
        public void termsChanged() {
            alarm.ringBy(time.now());
        }
    }

    @GuardedBy("this")
    private long begin() {
        boolean needsRepair = unfinished;
        unfinished = true;
        if (needsRepair) {
            ledger.repair();
            wakeAll();
        }
        return time.now();
    }

    private void wakeAll() {
        for (Share share = ledger.first(); share != null; share = share.next) {
            wakeUps.add(share);
        }
    }

    @GuardedBy("this")
    private void finish(long now) {
        if (ledger.wanted > 0
                || allowance.coming(ledger) < 0
                || allowance.isAsking()
                || allowance.terms().pending()
                || wakeUps.isBusy()) {
            long quiet = now - lastChange;
            // A pool without places has nothing of its own to look at, and there may be thousands like it.
            long latest = ledger.held == 0 && quiet > AUDIT ? 4 * LATEST_LOOK : LATEST_LOOK;
            alarm.ringBy(now + Math.max(SOONEST_LOOK, Math.min(latest, quiet / 4)) + ledger.shares * Time.MICROSECOND);
        }
        alarm.ringBy(shortage.endsAt(ledger.wanted > 0));
        unfinished = false;
    }

    /** Takes in a partition's usage, and returns on how many places it must now start creations. */
    public synchronized int claim(Share share, Usage usage) {
        long now = begin();
        int askedBefore = share.wanted + share.granted;
        ledger.record(share, usage, keyed ? allowance.size() : allowance.terms().size(), now);
        grantFreePlaces(share, false, now);
        if (share.wanted > 0 && share.wanted + share.granted > askedBefore) {
            lastChange = share.rank() == 0 ? now : lastChange;
            share.shortAt = now;
            evictIdleItems(now);
        }
        share.called = share.called && turns.yieldsOnRelease(share, allowance.coming(ledger), now);
        finish(now);
        return ledger.collect(share);
    }

    /** Asked by a partition that has been called, with an item in hand. If this says yes, the item must be destroyed. */
    public synchronized boolean yields(Share share) {
        long now = begin();
        boolean yields = turns.yieldsOnRelease(share, allowance.coming(ledger), now);
        if (yields) {
            ledger.loseItem(share, now);
        }
        share.called = yields;
        finish(now);
        return yields;
    }

    /** Called once a partition has taken over the slot of an eviction. */
    @SuppressWarnings("ReferenceEquality")
    public synchronized void forget(Share share, Share.Eviction eviction) {
        // If another has come since, this one is seen again, and does nothing the second time.
        if (share.evictions == eviction) {
            share.evictions = eviction.next();
        }
    }

    public synchronized void resize(int max) {
        allowance.setMax(max);
    }

    /** Brings everything up to date. It is the timer's work, but any thread that holds no lock may do it. */
    public void look() {
        boolean isOver;
        synchronized (this) {
            long now = begin();
            grantFreePlaces(null, true, now);
            evictIdleItems(now);
            callOnBusyShares(now);
            if (ledger.wanted > 0 && now - Math.max(lastChange, lastAudit) >= AUDIT) {
                wakeAll();
                lastAudit = now;
            }
            isOver = shortage.tryEnd(now, ledger.wanted > 0);
            finish(now);
        }
        if (isOver) {
            recovered.run();
        }
        wakeUps.run();
    }

    /** Whether {@link #wakeUp} should be called, once no lock is held. */
    public boolean hasWakeUps() {
        return !wakeUps.isEmpty();
    }

    public void wakeUp() {
        wakeUps.run();
    }

    @GuardedBy("this")
    @SuppressWarnings("ReferenceEquality")
    private void grantFreePlaces(@Nullable Share asking, boolean alwaysReport, long now) {
        // A place that one key has freed goes to the next without the shared limit hearing of it.
        for (boolean always = alwaysReport, more = true; more; always = false) {
            for (Share first = ledger.firstInLine();
                    first != null && allowance.room(ledger) > 0;
                    first = ledger.firstInLine()) {
                if (first != asking) {
                    wakeUps.add(first);
                }
                ledger.grantOne(first);
                lastChange = now;
                shortage.ease();
            }
            more = allowance.report(ledger, always);
        }
    }

    @GuardedBy("this")
    private void evictIdleItems(long now) {
        boolean looked = false;
        while (ledger.wanted > allowance.coming(ledger)) {
            IdleItems.Candidate idle = idleItems.next();
            if (idle == null) {
                if (looked || !idleItems.look(ledger.first(), now, wakeUps)) {
                    return;
                }
                looked = true;
            } else if (turns.losesIdleItem(idle.owner(), allowance.coming(ledger), now)) {
                evict(idle, now);
            }
        }
    }

    @GuardedBy("this")
    private void evict(IdleItems.Candidate idle, long now) {
        Share owner = idle.owner();
        Share.Eviction eviction = new Share.Eviction(idle.slot(), idle.word() + Slot.TO_CHECK, owner.evictions);
        if (idle.slot().tryTake(idle.word(), Slot.TO_CHECK)) {
            owner.evictions = eviction;
            wakeUps.add(owner);
            ledger.loseItem(owner, now);
            lastChange = now;
        }
    }

    @GuardedBy("this")
    private void callOnBusyShares(long now) {
        long coming = allowance.coming(ledger);
        for (Share share = ledger.first(); share != null && ledger.wanted > coming; share = share.next) {
            if (!share.called && turns.yieldsOnRelease(share, coming, now)) {
                wakeUps.add(share);
                share.called = true;
            }
        }
    }

    /** How many more places this share can count on without any holder releasing. */
    public synchronized int prospects(Share share) {
        long coming = allowance.coming(ledger);
        return ledger.wanted <= coming ? Integer.MAX_VALUE : (int) ledger.leftFor(share, coming);
    }

    /** Whether a place may yet come for a wish. */
    public synchronized boolean mayGrantWishes() {
        return allowance.terms().pending() || allowance.coming(ledger) > ledger.wanted;
    }

    public synchronized SharedLimit.Terms terms() {
        return allowance.terms();
    }

    /** Notes that a caller has timed out for lack of a place, and returns whether that begins a shortage. */
    public synchronized boolean noteTimeout() {
        return shortage.noteTimeout(time.now());
    }

    /** Returns a clause that says why there is no place. */
    public synchronized String describe() {
        return allowance.describe(ledger)
                + (ledger.creating == 0 ? "" : ", " + ledger.creating + " of them for creations that have not ended");
    }

    /** Whether callers have timed out for lack of a place, and holders still have every item. */
    public synchronized boolean isExhausted(int leased) {
        return shortage.isAcute() && leased > 0 && leased >= ledger.held;
    }

    /** The slots that callers have, of all shares. */
    public List<Slot> slotsInUse() {
        List<Slot> inUse = new ArrayList<>();
        for (Share share = ledger.first(); share != null && inUse.size() < MOST_LISTED; share = share.next) {
            for (Slot slot : share.slots.all()) {
                if (slot != null && Slot.isWithCaller(slot.word)) {
                    inUse.add(slot);
                }
            }
        }
        return inUse;
    }
}
