package dev.pooled.engine.core;

import dev.pooled.engine.exec.Time;
import java.util.TreeSet;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The waiters and their deadlines. They are in arrival order, except that those with a {@link Waiter#rank} stand in front.
 *
 * <p>Most waiters are served long before their deadline, so joining only lowers one bound. Waiters are sorted by
 * deadline when that bound is reached, and the rest never pay for it.
 */
@UnderLock
final class WaitQueue<T> {
    /** Bounds the time under the lock when very many deadlines fall due. */
    private static final int BATCH = 1024;

    private final Outbox outbox;
    private final TreeSet<Waiter<T>> byDeadline = new TreeSet<>();

    private @Nullable Waiter<T> first;
    private @Nullable Waiter<T> last;

    /** This waiter and all behind it are not in {@link #byDeadline}. */
    private @Nullable Waiter<T> firstUnsorted;

    private long earliestUnsorted = Time.NEVER;
    /** The last of those in front. They are all in {@link #byDeadline}. */
    private @Nullable Waiter<T> lastRanked;

    /** Nobody becomes urgent before this. */
    private long nextUrgent = Time.NEVER;

    private int ranked;
    private long lastTicket;
    private int size;
    private int futures;
    private int impatient;
    private int holders;

    WaitQueue(Outbox outbox, long lastTicket) {
        this.outbox = outbox;
        this.lastTicket = lastTicket;
    }

    int size() {
        return size;
    }

    int ranked() {
        return ranked;
    }

    long nextUrgent() {
        return nextUrgent;
    }

    /** Whether the thread of a waiter holds an item. */
    boolean hasHolders() {
        return holders > 0;
    }

    /** Whether a waiter is a {@code tryLease}. */
    boolean hasImpatient() {
        return impatient > 0;
    }

    boolean hasFutures() {
        return futures > 0;
    }

    /** Every waiter so far has a ticket up to this one. */
    long lastTicket() {
        return lastTicket;
    }

    @Nullable
    Waiter<T> first() {
        return first;
    }

    void add(Waiter<T> waiter) {
        if (waiter.depth > 0) {
            restore(waiter, ++lastTicket);
            return;
        }
        waiter.ticket = ++lastTicket;
        nextUrgent = Math.min(nextUrgent, waiter.urgentAt());
        link(waiter, null);
        if (firstUnsorted == null) {
            firstUnsorted = waiter;
        }
        earliestUnsorted = Math.min(earliestUnsorted, waiter.deadline);
    }

    /** Gives a caller whose item turned out bad their old place back. */
    void restore(Waiter<T> waiter, long ticket) {
        waiter.ticket = ticket;
        nextUrgent = Math.min(nextUrgent, waiter.urgentAt());
        Waiter<T> behind = behindRank(waiter.rank());
        while (waiter.depth == 0 && behind != null && behind.ticket < ticket) {
            behind = behind.behind;
        }
        link(waiter, behind);
        byDeadline.add(waiter);
    }

    /** The first waiter behind all who have this rank, or who have any if this is none. */
    private @Nullable Waiter<T> behindRank(int rank) {
        Waiter<T> ahead = lastRanked;
        while (ahead != null && ahead.rank() < rank) {
            ahead = ahead.ahead;
        }
        return ahead == null ? first : ahead.behind;
    }

    /**
     * Moves those forward who have become urgent. Those who will be soon go with them, so that the line is walked
     * seldom.
     *
     * @param reserveOpens until when only a holder or a {@code tryLease} among them may use the reserve
     */
    void hurry(long now, long reserveOpens) {
        long next = Time.NEVER;
        for (Waiter<T> waiter = first, behind; waiter != null; waiter = behind) {
            behind = waiter.behind;
            long urgentAt = waiter.urgentAt();
            if (now >= urgentAt - (urgentAt - waiter.since) / 4) {
                hurry(waiter, now >= reserveOpens || waiter.depth > 0 || !waiter.waitsForHolders);
                next = waiter.mayUseReserve ? next : Math.min(next, reserveOpens);
            } else if (!waiter.urgent) {
                next = Math.min(next, urgentAt);
            }
        }
        nextUrgent = next;
    }

    void hurry(Waiter<T> waiter, boolean mayUseReserve) {
        waiter.mayUseReserve |= mayUseReserve;
        if (!waiter.urgent) {
            moveUp(waiter, waiter.depth);
        }
    }

    /** Makes a waiter urgent, and ranks it as holding this many items, which is no fewer than before. */
    void moveUp(Waiter<T> waiter, int depth) {
        Waiter<T> behind = behindRank(2 * depth + 1);
        if (waiter == firstUnsorted) {
            advanceUnsorted(waiter);
        }
        byDeadline.add(waiter);
        // From here on it calls nothing, so that no error can leave the waiter out of the list.
        if (behind != waiter && behind != null && waiter.ahead != null) {
            lastRanked = lastRanked == waiter ? waiter.ahead : lastRanked;
            waiter.ahead.behind = waiter.behind;
            if (waiter.behind == null) {
                last = waiter.ahead;
            } else {
                waiter.behind.ahead = waiter.ahead;
            }
            waiter.ahead = behind.ahead;
            waiter.behind = behind;
            if (behind.ahead == null) {
                first = waiter;
            } else {
                behind.ahead.behind = waiter;
            }
            behind.ahead = waiter;
        }
        lastRanked = lastRanked == waiter.ahead ? waiter : lastRanked;
        ranked += waiter.depth == 0 && !waiter.urgent ? 1 : 0;
        waiter.depth = depth;
        waiter.urgent = true;
    }

    void remove(Waiter<T> waiter) {
        if (waiter == firstUnsorted) {
            advanceUnsorted(waiter);
        }
        if (!byDeadline.isEmpty()) {
            byDeadline.remove(waiter);
        }
        unlink(waiter);
    }

    // These two call nothing, so that no error can leave the list half changed.

    private void link(Waiter<T> waiter, @Nullable Waiter<T> behind) {
        Waiter<T> ahead = behind == null ? last : behind.ahead;
        waiter.ahead = ahead;
        waiter.behind = behind;
        if (ahead == null) {
            first = waiter;
        } else {
            ahead.behind = waiter;
        }
        if (behind == null) {
            last = waiter;
        } else {
            behind.ahead = waiter;
        }
        lastRanked = waiter.depth > 0 && lastRanked == ahead ? waiter : lastRanked;
        ranked += waiter.depth > 0 ? 1 : 0;
        waiter.queued = true;
        size++;
        holders += waiter.holds > 0 ? 1 : 0;
        impatient += waiter.waitsForHolders ? 0 : 1;
        futures += waiter instanceof ThreadWaiter ? 0 : 1;
    }

    private void unlink(Waiter<T> waiter) {
        lastRanked = lastRanked == waiter ? waiter.ahead : lastRanked;
        ranked -= waiter.depth > 0 || waiter.urgent ? 1 : 0;
        if (waiter.ahead == null) {
            first = waiter.behind;
        } else {
            waiter.ahead.behind = waiter.behind;
        }
        if (waiter.behind == null) {
            last = waiter.ahead;
        } else {
            waiter.behind.ahead = waiter.ahead;
        }
        waiter.ahead = null;
        waiter.behind = null;
        waiter.queued = false;
        size--;
        holders -= waiter.holds > 0 ? 1 : 0;
        impatient -= waiter.waitsForHolders ? 0 : 1;
        futures -= waiter instanceof ThreadWaiter ? 0 : 1;
    }

    private void advanceUnsorted(Waiter<T> past) {
        firstUnsorted = past.behind;
        if (firstUnsorted == null) {
            earliestUnsorted = Time.NEVER;
        }
    }

    /** Posted first, so that a waiter with an outcome is either still in the queue or sure to be told. */
    void dismiss(Waiter<T> waiter) {
        if (waiter.waiting && !waiter.gone) {
            outbox.post(waiter);
        }
        remove(waiter);
    }

    void refuse(Waiter<T> waiter, Refusal refusal) {
        waiter.refusal = refusal;
        dismiss(waiter);
    }

    /** Fails the waiters who had arrived when this ticket was the last. */
    void refuseUpTo(long ticket, Refusal refusal) {
        for (Waiter<T> waiter = first, behind;
                waiter != null && (waiter.ticket <= ticket || waiter.rank() > 0);
                waiter = behind) {
            behind = waiter.behind;
            if (waiter.ticket <= ticket) {
                refuse(waiter, refusal);
            }
        }
    }

    /** Sends away the newest waiters, until this many are left. */
    void refuseBeyond(long most, Refusal refusal) {
        while (last != null && size > most) {
            refuse(last, refusal);
        }
    }

    /** Sends away each {@code tryLease} that is not among the first few. */
    void refuseImpatient(int servable, Refusal refusal) {
        Waiter<T> waiter = last;
        for (int left = size - servable; left > 0 && waiter != null && impatient > 0; left--) {
            Waiter<T> ahead = waiter.ahead;
            if (!waiter.waitsForHolders) {
                refuse(waiter, refusal);
            }
            waiter = ahead;
        }
    }

    /** Fails a batch of those whose time is up, each with the refusal for the time that they came. */
    void refuseOverdue(long now, LongFunction<Refusal> timeout) {
        for (int left = BATCH; left > 0 && !byDeadline.isEmpty() && byDeadline.first().deadline <= now; left--) {
            refuse(byDeadline.first(), timeout.apply(byDeadline.first().since));
        }
    }

    /** Sorts a batch of waiters by deadline, if one of them may be due, and says whether one is. */
    boolean hasOverdue(long now) {
        for (int left = BATCH; left > 0 && firstUnsorted != null && now >= earliestUnsorted; left--) {
            Waiter<T> waiter = firstUnsorted;
            byDeadline.add(waiter);
            advanceUnsorted(waiter);
        }
        return !byDeadline.isEmpty() && byDeadline.first().deadline <= now;
    }

    /** No deadline comes before this. */
    long nextDeadline() {
        return Math.min(earliestUnsorted, byDeadline.isEmpty() ? Time.NEVER : byDeadline.first().deadline);
    }

    void repair() {
        byDeadline.clear();
        nextUrgent = 0;
        for (Waiter<T> waiter = first; waiter != null && waiter.rank() > 0; waiter = waiter.behind) {
            byDeadline.add(waiter);
        }
        firstUnsorted = behindRank(0);
        earliestUnsorted = firstUnsorted == null ? Time.NEVER : 0;
        for (Waiter<T> waiter = first, behind; waiter != null; waiter = behind) {
            behind = waiter.behind;
            if (waiter.gone || waiter.hasOutcome()) {
                dismiss(waiter);
            }
        }
    }
}
