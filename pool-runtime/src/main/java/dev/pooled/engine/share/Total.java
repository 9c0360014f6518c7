package dev.pooled.engine.share;

import dev.pooled.PoolClosedException;
import dev.pooled.SharedLimit;
import dev.pooled.arbiter.Arbiter;
import dev.pooled.arbiter.Usage;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Slot;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The places of a pool that has keys, a shared limit, or both. Each partition reports its {@link Usage} when that
 * changes, and the total carries out what the {@link Arbiter} makes of it: it grants places, evicts idle items, and calls
 * on busy partitions to yield. Towards a shared limit, the total is itself one member.
 *
 * <p>A release tells nobody, so while callers wait for a place, the timer looks for idle items. That leaves the fast path
 * as it is, and gives a busy key the time to lease again.
 *
 * <p>Locks are taken in this order: a partition's, this one, the shared limit's. As with a partition, an operation that
 * an error cuts short leaves a mark, and the next one begins with a repair.
 */
public final class Total implements SharedLimit.Member, Runnable {
    private static final long SOONEST_LOOK = 200 * Time.MICROSECOND;
    private static final long LATEST_LOOK = 25 * Time.MILLISECOND;

    /**
     * After this long without any change, every partition with a place is woken. One whose own callers have all gone would
     * not notice an operation that an error cut short.
     */
    private static final long AUDIT = Time.SECOND;

    /**
     * How long other keys and pools wait for an unused item of the reserve. Holders who are about to nest may be at
     * work.
     */
    private static final long RESERVE_IS_KEPT = Time.SECOND;

    /** The most slots whose holders one message could name. */
    private static final int MOST_LISTED = 1_024;

    private final String id;
    private final Time time;
    private final boolean keyed;
    private final Scheduler.Alarm alarm;
    private final Runnable recovered;
    private final WakeUps wakeUps;
    private final SharedLimit.@Nullable Account account;

    // This object's monitor guards the rest, except where their classes say otherwise.
    private final Arbiter<Share> arbiter = new Arbiter<>();
    private final IdleItems idleItems = new IdleItems(arbiter);
    private final Exhaustion exhaustion = new Exhaustion();
    private int max;

    /** The places that only nested leases may use, one for each level. Anybody may write it. */
    private volatile int reserve;

    /** A bit for each level whose place has an item, which its key shelves between uses. The others are kept empty. */
    private int kept;

    private boolean unfinished;

    /** When a place last changed hands, or a key without any began to wait. Looks grow rarer from then. */
    private long lastChange;

    private long lastAudit;

    private SharedLimit.Terms terms =
            new SharedLimit.Terms(Integer.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, false, null);

    /** What the limit has been told. While this is null, the terms may promise more than the limit has set aside. */
    private @Nullable Told told;

    private record Told(int held, int stuck, int wanted, int wished) {}

    /** Whether the first in line had a creation under way, when the limit was last told anything. */
    private volatile boolean creating;

    /** {@code recovered} is run, under no lock, when callers have stopped timing out for lack of places. */
    public Total(
            String id,
            Environment environment,
            int max,
            boolean keyed,
            @Nullable SharedLimit limit,
            Runnable recovered) {
        this.id = id;
        this.recovered = recovered;
        this.time = environment.time();
        this.max = max;
        this.keyed = keyed;
        this.alarm = environment.scheduler().alarm(this);
        this.wakeUps = new WakeUps(this::termsChanged);
        this.account = limit == null ? null : limit.open(this);
    }

    // The shared limit calls these under its own lock, so they do not take the total's.

    @Override
    public String id() {
        return id;
    }

    @Override
    public int spare() {
        // Callers who wait cannot have the reserve, so it must not pass for what they need.
        return Math.max(0, idleItems.countSpare(time.now()) - (arbiter.wanted() > 0 ? reserve : 0));
    }

    @Override
    public int stuck() {
        return arbiter.stuck();
    }

    @Override
    public boolean isCreating() {
        return creating;
    }

    @Override
    public void termsChanged() {
        alarm.ringBy(time.now());
    }

    private long begin() {
        boolean needsRepair = unfinished;
        unfinished = true;
        if (needsRepair) {
            arbiter.repair().forEach(wakeUps::add);
        }
        return time.now();
    }

    private void finish(long now) {
        // Until the limit has heard that nothing more is asked for, it may keep places aside for this pool.
        boolean owesNews = account != null && (told == null || told.wanted > 0 || terms.allowed() > arbiter.held());
        if (arbiter.wanted() > 0 || coming() < 0 || owesNews || terms.pending() || wakeUps.isBusy()) {
            long quiet = now - lastChange;
            // A pool without places has nothing of its own to look at, and there may be thousands like it.
            long latest = arbiter.held() == 0 && quiet > AUDIT && !terms.pending() ? 4 * LATEST_LOOK : LATEST_LOOK;
            long walk = keyed ? arbiter.held() * Time.MICROSECOND : 0;
            alarm.ringBy(now + Math.max(SOONEST_LOOK, Math.min(latest, quiet / 4)) + walk);
        }
        alarm.ringBy(exhaustion.endsAt(arbiter.wanted() > 0));
        unfinished = false;
    }

    /** How many places are free, or about to be. It is negative while the pool must give some up. */
    private long coming() {
        long share = terms.pending() ? Math.max(terms.share(), arbiter.held() + arbiter.wanted()) : terms.share();
        return Math.min(maxFor(arbiter.firstInLine()), share) - arbiter.held() + arbiter.leaving();
    }

    private int maxFor(@Nullable Share share) {
        return maxAt(share == null ? 0 : share.level());
    }

    private int maxAt(int level) {
        boolean isRationed = told != null && told.wanted > 0 && !terms.pending();
        return Math.max(1, (isRationed ? Math.min(max, terms.share()) : max) - reservedAbove(level, ~kept));
    }

    /** Counts those of these levels that a caller may not use. A pool without keys sees to its own reserve. */
    private int reservedAbove(int level, int levels) {
        return keyed ? Integer.bitCount((levels & ((1 << reserve) - 1)) >> level) : 0;
    }

    /** How many of a share's items a caller of this level may not use. It takes no lock. */
    public int keptFrom(Share share, int level) {
        return reservedAbove(level, share.keeps);
    }

    /** It calls nothing, so that no error can leave the two apart. */
    private void setKeeps(Share share, int levels) {
        kept = (kept & ~share.keeps) | levels;
        share.keeps = levels;
    }

    /** It takes no lock. */
    public void keepInReserve(int places) {
        reserve = places;
        termsChanged();
    }

    /** Takes in a partition's usage, and returns on how many places it must now start creations. */
    public synchronized int claim(Share share, Usage usage) {
        long now = begin();
        int neededBefore = share.needs();
        int evicted = 0;
        for (Share.Eviction eviction = share.evictions; eviction != null; eviction = eviction.next()) {
            evicted++;
        }
        arbiter.report(
                share,
                evicted == 0 ? usage : usage.losing(evicted),
                Math.min(keyed ? max : Integer.MAX_VALUE, terms.size()),
                now);
        while (Integer.bitCount(share.keeps) > share.rank()) {
            setKeeps(share, share.keeps - Integer.lowestOneBit(share.keeps));
        }
        grantFreePlaces(share, false, now);
        if (share.isShort() && share.needs() > neededBefore) {
            lastChange = share.rank() == 0 ? now : lastChange;
            evictIdleItems(now);
        }
        share.called = share.called && arbiter.yields(share, coming(), now);
        finish(now);
        return arbiter.collect(share);
    }

    /**
     * Asked by a partition that has been called, with an item in hand. If this says yes, the item must be destroyed.
     *
     * @param level that of the waiter who would get it
     */
    public synchronized boolean yields(Share share, int level) {
        long now = begin();
        boolean isKept = level > 0 && coming() >= 0;
        boolean yields = !isKept && arbiter.yields(share, coming(), now);
        if (yields) {
            arbiter.loseItem(share, now);
        }
        share.called = yields || isKept;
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

    public synchronized void resize(int newMax) {
        max = newMax;
    }

    /** Brings everything up to date. It is the timer's work, but any thread that holds no lock may do it. */
    @Override
    public void run() {
        boolean isOver;
        synchronized (this) {
            long now = begin();
            grantFreePlaces(null, true, now);
            evictIdleItems(now);
            long coming = coming();
            boolean audits = arbiter.wanted() > 0 && now - Math.max(lastChange, lastAudit) >= AUDIT;
            lastAudit = audits ? now : lastAudit;
            for (Share share = arbiter.holderAfter(null);
                    share != null && (audits || arbiter.wanted() > coming);
                    share = arbiter.holderAfter(share)) {
                boolean calls = !share.called && arbiter.yields(share, coming, now);
                if (audits || calls) {
                    wakeUps.add(share);
                }
                share.called |= calls;
            }
            if (terms.failure() instanceof PoolClosedException) {
                arbiter.line().forEach(wakeUps::add);
            }
            isOver = exhaustion.tryEnd(now, arbiter.wanted() > 0);
            finish(now);
        }
        if (isOver) {
            recovered.run();
        }
        wakeUps.run();
    }

    /** Returns what must be run once no lock is held, if anything must. */
    public @Nullable Runnable wakeUps() {
        return wakeUps.isEmpty() ? null : wakeUps;
    }

    @SuppressWarnings("ReferenceEquality")
    private void grantFreePlaces(@Nullable Share asking, boolean alwaysTell, long now) {
        // A place that one key has freed goes to the next without the shared limit hearing of it.
        for (boolean always = alwaysTell, more = true; more; always = false) {
            int allowed = account != null && told == null ? 0 : Math.min(terms.allowed(), terms.share());
            for (Share first = arbiter.firstInLine();
                    first != null && arbiter.held() < Math.min(allowed, maxFor(first));
                    first = arbiter.firstInLine()) {
                if (first != asking) {
                    wakeUps.add(first);
                }
                if (arbiter.grant(first)) {
                    if (reservedAbove(0, ~kept) > 0 && arbiter.held() > maxAt(0)) {
                        setKeeps(first, first.keeps | Integer.lowestOneBit(~kept));
                    }
                    lastChange = now;
                    exhaustion.ease();
                }
            }
            more = account != null && tell(account, always, now);
        }
    }

    /**
     * Tells the limit what has changed, and returns whether there are new terms. A pool whose queue comes and goes would
     * ask and withdraw on every lease, so a falling demand waits until {@code always}.
     */
    private boolean tell(SharedLimit.Account limit, boolean always, long now) {
        int room = Math.max(0, max - arbiter.held());
        // The reserve's empty places are asked for with what callers want, so that they are there afterwards.
        int wanted = (int) Math.min(arbiter.wanted() > 0 ? arbiter.wanted() + reservedAbove(0, ~kept) : 0, room);
        Told news = new Told(arbiter.held(), arbiter.stuck(), wanted, (int) Math.min(arbiter.wished(), room - wanted));
        Told old = told;
        if (old != null
                && !always
                && news.held == old.held
                && news.stuck == old.stuck
                && news.wanted <= old.wanted
                && news.wished == old.wished) {
            return false;
        }
        Share first = arbiter.firstInLine();
        creating = first != null && first.isCreating();
        lastChange = old == null || old.held + old.wanted + old.wished == 0 ? now : lastChange;
        told = null;
        terms = limit.update(news.held, news.wanted, news.wished);
        told = news;
        return true;
    }

    private void evictIdleItems(long now) {
        boolean jammed = arbiter.isJammed(now);
        // The waiters of a pool without keys get its idle items anyway.
        for (boolean looked = false; (keyed ? arbiter.wanted() : 0) > coming(); ) {
            IdleItems.Candidate idle = idleItems.next(jammed);
            if (idle == null) {
                if (looked || !idleItems.look(now, wakeUps)) {
                    return;
                }
                looked = true;
            } else {
                long rested = idle.slot().rested(now, Arbiter.QUIET, false);
                if (!(isReserve(idle) && rested < RESERVE_IS_KEPT)
                        && arbiter.losesIdleItem(idle.owner(), rested, coming(), now)) {
                    evict(idle, now);
                }
            }
        }
    }

    private boolean isReserve(IdleItems.Candidate idle) {
        Share first = arbiter.firstInLine();
        return Slot.isShelved(idle.word())
                && (keyed ? keptFrom(idle.owner(), first == null ? 0 : first.level()) : reserve) > 0;
    }

    private void evict(IdleItems.Candidate idle, long now) {
        Share owner = idle.owner();
        Share.Eviction eviction =
                new Share.Eviction(idle.slot(), Slot.taken(idle.word(), Slot.TO_CHECK), owner.evictions);
        if (idle.slot().tryTakeUnused(idle.word(), Slot.TO_CHECK)) {
            owner.evictions = eviction;
            wakeUps.add(owner);
            arbiter.loseItem(owner, now);
            lastChange = now;
        }
    }

    /** How many more places this share can count on without any holder releasing. */
    public synchronized int prospects(Share share) {
        long coming = coming();
        return arbiter.wanted() <= coming ? Integer.MAX_VALUE : (int) arbiter.leftFor(share, coming);
    }

    /** Whether a place may yet come for a wish. */
    public synchronized boolean mayGrantWishes() {
        return terms.pending() || coming() > arbiter.wanted();
    }

    public synchronized SharedLimit.Terms terms() {
        return terms;
    }

    /** Notes that a caller has timed out for lack of a place, and returns whether that begins a run of such timeouts. */
    public synchronized boolean noteTimeout() {
        return exhaustion.noteTimeout(time.now());
    }

    /** Returns a clause that says why there is no place. */
    public synchronized String describe() {
        String cause = arbiter.held() >= max
                ? "; all " + max + " places of max are taken, by this key and others"
                : "; the shared limit of " + terms.size()
                        + (terms.pending() || terms.failure() != null ? " has not answered" : " has no place free")
                        + ", and this pool holds " + arbiter.held();
        int others = arbiter.stuck() - arbiter.creating();
        return cause
                + (arbiter.creating() == 0
                        ? ""
                        : ", " + arbiter.creating() + " of them for creations that have not ended")
                + (others <= 0 ? "" : ", " + others + " of them in other hooks that have not answered");
    }

    /** Whether callers have timed out for lack of a place, and holders still have every item. */
    public synchronized boolean isExhausted(int leased) {
        return exhaustion.isAcute() && leased > 0 && leased >= arbiter.held();
    }

    /** The slots of all shares, or of the first few if there are very many. */
    public List<Slot> slots() {
        List<Slot> slots = new ArrayList<>();
        for (Share share = arbiter.holderAfter(null);
                share != null && slots.size() <= MOST_LISTED;
                share = arbiter.holderAfter(share)) {
            for (Slot slot : share.slots.all()) {
                if (slot != null && !Slot.isVacant(slot.word)) {
                    slots.add(slot);
                }
            }
        }
        return slots;
    }

    /** Whether {@link #slots} lists them all. It takes no lock. */
    public boolean isSmall() {
        return arbiter.held() <= MOST_LISTED;
    }
}
