package dev.pooled.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.pooled.SharedLimit;
import dev.pooled.SharedLimit.Terms;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One pool's places, between the pool and Redis. It answers the pool from memory, and says what Redis should hear and when.
 *
 * <p>The limit holds because {@code promised <= reserved <= what Redis counts}. So {@code reserved} falls before a report
 * is sent, since one that fails may have been applied, and rises only with an answer.
 */
final class Seat implements SharedLimit.Account {
    /** Changes that come faster than this share a report. */
    private static final long SHORTEST_PAUSE = MILLISECONDS.toNanos(2);

    /** While places are short, how often a holder looks at what it can spare. */
    private static final long SAMPLE_PAUSE = MILLISECONDS.toNanos(50);

    /**
     * A place is given back only this soon after an answer. Given into a link that has died unnoticed, it would be lost to
     * a pool that needs it to replace an item.
     */
    private static final long LINK_IS_PROVEN = MILLISECONDS.toNanos(100);

    /** How long a pool counts on places that others have been asked to give up. They may hold their items for long. */
    private static final long HAND_OVER = MILLISECONDS.toNanos(250);

    final long number;
    private final SharedLimit.Member member;
    private final Settings settings;
    private final Status status;
    private final Consumer<Seat> onChange;

    // The pool's latest update, and the most that it was allowed in reply.
    @GuardedBy("this")
    private int held;

    @GuardedBy("this")
    private int wanted;

    @GuardedBy("this")
    private int wished;

    @GuardedBy("this")
    private int stuck;

    @GuardedBy("this")
    private int promised;

    @GuardedBy("this")
    private int reserved;

    @GuardedBy("this")
    private int share;

    /** What Redis last heard, less what it then granted. */
    @GuardedBy("this")
    private Report told = Report.NOTHING;

    /** Whether Redis may have a claim that it should hear more of. */
    @GuardedBy("this")
    private boolean listed;

    @GuardedBy("this")
    private boolean started;

    @GuardedBy("this")
    private boolean wantRefused;

    @GuardedBy("this")
    private boolean wishRefused;

    @GuardedBy("this")
    private boolean contended;

    /** Whether the members hold more than the size. It takes reports to bring about the division that ends this. */
    @GuardedBy("this")
    private boolean overdrawn;

    @GuardedBy("this")
    private boolean woken = true;

    @GuardedBy("this")
    private long poll;

    @GuardedBy("this")
    private long answeredAt = System.nanoTime() - SHORTEST_PAUSE;

    @GuardedBy("this")
    private long sampledAt = answeredAt;

    /** When its callers began to wait for a place, or last got one. */
    @GuardedBy("this")
    private long shortSince;

    @GuardedBy("this")
    private boolean announced;

    Seat(long number, SharedLimit.Member member, Settings settings, Status status, Consumer<Seat> onChange) {
        this.number = number;
        this.member = member;
        this.settings = settings;
        this.status = status;
        this.onChange = onChange;
    }

    @Override
    public synchronized Terms update(int held, int wanted, int wished) {
        long now = System.nanoTime();
        int stuck = member.stuck();
        boolean changed = !announced
                || stuck != this.stuck
                || held != this.held
                || wanted != this.wanted
                || wished != this.wished;
        int promisedBefore = promised;
        if (this.wanted == 0 || held > this.held) {
            shortSince = now;
        }
        this.held = held;
        this.wanted = wanted;
        this.wished = wished;
        this.stuck = stuck;
        wantRefused &= wanted > 0;
        wishRefused &= wished > 0;
        // After a pause of the whole process, its unused places may be somebody else's by now.
        boolean overdue = now - answeredAt >= settings.expiry().toNanos() && !status.isCutOff();
        promised = overdue ? held : usable();
        if (changed || promised != promisedBefore) {
            announced = false; // In case the heap is full.
            onChange.accept(this);
            announced = true;
        }
        return terms(now);
    }

    @GuardedBy("this")
    private Terms terms(long now) {
        Throwable failure = status.failure();
        if (!started && status.isRecovering() && !status.isCutOff() && !status.isClosed()) {
            // This ends by itself, so a pool that is starting waits rather than fails.
            return new Terms(status.size(), promised, promised, true, null);
        }
        long hopedFor = now - shortSince < HAND_OVER ? (long) held + wanted : 0;
        int goal = (int) Math.min(presentShare(), Math.max(promised, hopedFor));
        // While its request is pending, a pool gives up nothing.
        boolean pending = failure == null && goal >= held && (!started || awaitsAnswer());
        return new Terms(status.size(), promised, goal, pending, failure);
    }

    @GuardedBy("this")
    private boolean awaitsAnswer() {
        int room = promised - held;
        return wanted > room ? !wantRefused : wished > room - wanted && !wishRefused;
    }

    @GuardedBy("this")
    private int presentShare() {
        if (status.isClosed()) {
            return 0;
        }
        return status.isCutOff() ? reserved : share;
    }

    /** The places that the pool has, or has both a use for and a right to. */
    @GuardedBy("this")
    private int usable() {
        return (int) Math.max(held, Math.min(Math.min(reserved, presentShare()), (long) held + wanted + wished));
    }

    /** What the pool would report if it gave back all that it does not need. */
    @GuardedBy("this")
    private Report needs() {
        // While Redis grants nothing, a place given back serves nobody, and could not be had again.
        boolean keepsAll = status.isRecovering() && !status.isClosed();
        return reportKeeping(keepsAll ? reserved : Math.max(promised, usable()), told.inUse());
    }

    @GuardedBy("this")
    private Report reportKeeping(int places, int inUse) {
        if (status.isClosed()) {
            return new Report(places, places, 0, 0, 0, false);
        }
        int room = places - held;
        int aboutToFill = Math.max(0, Math.min(room, usable() - held));
        return new Report(
                places,
                inUse,
                Math.max(0, wanted - room),
                Math.max(0, wished - Math.max(0, room - wanted)),
                stuck + aboutToFill,
                aboutToFill > 0 || member.isCreating());
    }

    /** Returns how long until {@link #takeReport} should be called, unless something changes. */
    synchronized long dueIn(long now) {
        long due = answeredAt + pause() - now;
        return contended && held > 0 ? Math.min(due, sampledAt + SAMPLE_PAUSE - now) : due;
    }

    @GuardedBy("this")
    private long pause() {
        Report needs = needs();
        boolean asksAnew = needs.wanted() > 0
                ? !wantRefused && told.wanted() == 0
                : needs.wished() > 0 && !wishRefused && told.wished() == 0;
        if (woken || asksAnew || needs.held() < reserved) {
            return SHORTEST_PAUSE;
        }
        if (told.wanted() > 0 && needs.wanted() == 0) {
            return SAMPLE_PAUSE / 2;
        }
        boolean polls = !started
                || overdrawn
                || needs.stuck() != told.stuck()
                || needs.wanted() > 0
                || (needs.wished() > 0 && !wishRefused);
        return polls ? Math.min(poll, settings.heartbeatNanos()) : settings.heartbeatNanos();
    }

    /** Returns the report to send now, or null if a look at the pool has shown nothing new. */
    synchronized @Nullable Report takeReport(long now) {
        sampledAt = now;
        int needed = needs().held();
        int places = status.isClosed() || status.silence(now) < LINK_IS_PROVEN ? needed : reserved;
        int inUse = Math.max(0, held - member.spare()) + Math.min(wanted, needed - held);
        if (now - answeredAt < pause() && inUse == told.inUse()) {
            return null;
        }
        reserved = places;
        woken = false;
        listed = true;
        return reportKeeping(places, inUse);
    }

    synchronized void accept(Report report, Answer answer, long now) {
        int granted = answer.held() - report.held();
        int unmet = Math.max(0, report.wanted() - granted);
        int unmetWishes = report.wished() - Math.max(0, granted - report.wanted());
        told = new Report(
                answer.held(),
                report.inUse() + report.wanted() - unmet,
                unmet,
                unmetWishes,
                report.stuck() + granted,
                report.creating() || granted > 0);
        reserved = answer.held();
        share = answer.share();
        listed = reserved > 0 || unmet > 0;
        boolean recovering = answer.recoversIn() > 0;
        started |= !recovering;
        wantRefused = unmet > 0 && wanted > 0 && answer.decided() && !recovering;
        // Free places are only being kept from hooks that may hang. The pool gets the next when its own creation has
        // ended.
        boolean anyFree = (long) answer.heldByAll() + answer.wantedByAll() < answer.size();
        wishRefused = unmetWishes > 0 && wished > 0 && !recovering && !anyFree;
        contended = answer.contended();
        poll = MILLISECONDS.toNanos(Math.max(answer.poll(), recovering ? Math.min(answer.recoversIn(), 250) : 0));
        overdrawn = answer.heldByAll() > answer.size();
        answeredAt = now;
        member.termsChanged();
    }

    /** Has it report soon. */
    synchronized void wake() {
        woken = true;
    }

    /** Has the pool take in a change of the status. */
    void refresh() {
        member.termsChanged();
    }

    /** Runs the action, with no update in between, if Redis need hear no more of this pool. */
    synchronized void ifVacant(Runnable action) {
        boolean leftToExpire = status.isLeaving() && status.isCutOff();
        boolean asks = !status.isClosed() && ((!started && !leftToExpire) || wanted > 0 || wished > 0);
        if (promised == 0 && !asks && (!listed || leftToExpire)) {
            reserved = 0;
            listed = false;
            announced = started;
            told = Report.NOTHING;
            action.run();
        }
    }

    synchronized int held() {
        return held;
    }

    synchronized int waitedFor() {
        return Math.max(0, wanted - (promised - held));
    }
}
