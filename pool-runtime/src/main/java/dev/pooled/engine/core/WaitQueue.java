package dev.pooled.engine.core;

import dev.pooled.engine.exec.Time;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The waiters, in arrival order, and their deadlines.
 *
 * <p>Most waiters are served long before their deadline, so joining only lowers one bound. Waiters are sorted by
 * deadline when that bound is reached, and the rest never pay for it.
 */
@UnderLock
final class WaitQueue<T> {
    /** Bounds the time under the lock when very many deadlines fall due. */
    static final int BATCH = 1024;

    private final TreeSet<Waiter<T>> byDeadline = new TreeSet<>((one, other) -> one.deadline == other.deadline
            ? Long.compare(one.ticket, other.ticket)
            : Long.compare(one.deadline, other.deadline));

    private @Nullable Waiter<T> first;
    private @Nullable Waiter<T> last;

    /** This waiter and all behind it are not in {@link #byDeadline}. */
    private @Nullable Waiter<T> firstUnsorted;

    private long earliestUnsorted = Time.NEVER;
    private long lastTicket;
    private int size;
    private int futures;
    private int impatient;

    int size() {
        return size;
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

    @Nullable
    Waiter<T> last() {
        return last;
    }

    void add(Waiter<T> waiter) {
        waiter.ticket = ++lastTicket;
        link(waiter, null);
        if (firstUnsorted == null) {
            firstUnsorted = waiter;
        }
        earliestUnsorted = Math.min(earliestUnsorted, waiter.deadline);
    }

    /** Gives a caller whose item turned out bad their old place back. */
    void restore(Waiter<T> waiter, long ticket) {
        waiter.ticket = ticket;
        Waiter<T> behind = first;
        while (behind != null && behind.ticket < ticket) {
            behind = behind.behind;
        }
        link(waiter, behind);
        byDeadline.add(waiter);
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
        waiter.queued = true;
        size++;
        impatient += waiter.waitsForHolders ? 0 : 1;
        futures += waiter instanceof ThreadWaiter ? 0 : 1;
    }

    private void unlink(Waiter<T> waiter) {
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
        impatient -= waiter.waitsForHolders ? 0 : 1;
        futures -= waiter instanceof ThreadWaiter ? 0 : 1;
    }

    private void advanceUnsorted(Waiter<T> past) {
        firstUnsorted = past.behind;
        if (firstUnsorted == null) {
            earliestUnsorted = Time.NEVER;
        }
    }

    /** Sorts a batch of waiters by deadline, if one of them may be due. */
    void sortIfDue(long now) {
        for (int left = BATCH; left > 0 && firstUnsorted != null && now >= earliestUnsorted; left--) {
            Waiter<T> waiter = firstUnsorted;
            byDeadline.add(waiter);
            advanceUnsorted(waiter);
        }
    }

    /** A sorted waiter whose time is up. */
    @Nullable
    Waiter<T> overdue(long now) {
        return byDeadline.isEmpty() || byDeadline.first().deadline > now ? null : byDeadline.first();
    }

    /** No deadline comes before this. */
    long nextDeadline() {
        return Math.min(earliestUnsorted, byDeadline.isEmpty() ? Time.NEVER : byDeadline.first().deadline);
    }

    void repair() {
        byDeadline.clear();
        firstUnsorted = first;
        earliestUnsorted = first == null ? Time.NEVER : 0;
    }
}
