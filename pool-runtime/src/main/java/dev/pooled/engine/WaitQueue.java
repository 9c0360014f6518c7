package dev.pooled.engine;

import java.util.Comparator;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The waiters, in arrival order, and their deadlines. Guarded by the pool's lock.
 *
 * <p>Most waiters are served long before their deadline, so joining only lowers one bound. Waiters are sorted by
 * deadline when that bound is reached, and the rest never pay for it.
 */
final class WaitQueue<T> {
    /** Bounds the time under the lock when very many deadlines fall due. */
    static final int BATCH = 1024;

    private final TreeSet<Waiter<T>> byDeadline = new TreeSet<>(
            Comparator.<Waiter<T>>comparingLong(waiter -> waiter.deadline).thenComparingLong(waiter -> waiter.ticket));

    private @Nullable Waiter<T> first;
    private @Nullable Waiter<T> last;
    /** This waiter and all behind it are not in {@link #byDeadline}. */
    private @Nullable Waiter<T> firstUnindexed;

    private long earliestUnindexed = Time.NEVER;
    private long lastTicket;
    private int size;
    private int futures;

    int size() {
        return size;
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
        insert(waiter, null);
        if (firstUnindexed == null) {
            firstUnindexed = waiter;
        }
        earliestUnindexed = Math.min(earliestUnindexed, waiter.deadline);
    }

    /** Gives a caller whose item turned out bad their old place back. */
    void restore(Waiter<T> waiter, long ticket) {
        waiter.ticket = ticket;
        Waiter<T> behind = first;
        while (behind != null && behind.ticket < ticket) {
            behind = behind.behind;
        }
        insert(waiter, behind);
        index(waiter);
    }

    private void insert(Waiter<T> waiter, @Nullable Waiter<T> behind) {
        link(behind == null ? last : behind.ahead, waiter);
        link(waiter, behind);
        waiter.queued = true;
        size++;
        futures += waiter instanceof FutureWaiter ? 1 : 0;
    }

    void remove(Waiter<T> waiter) {
        if (waiter == firstUnindexed) {
            advanceUnindexed(waiter);
        }
        if (waiter.indexed) {
            byDeadline.remove(waiter);
        }
        link(waiter.ahead, waiter.behind);
        waiter.ahead = null;
        waiter.behind = null;
        waiter.queued = false;
        size--;
        futures -= waiter instanceof FutureWaiter ? 1 : 0;
    }

    private void link(@Nullable Waiter<T> ahead, @Nullable Waiter<T> behind) {
        if (ahead == null) {
            first = behind;
        } else {
            ahead.behind = behind;
        }
        if (behind == null) {
            last = ahead;
        } else {
            behind.ahead = ahead;
        }
    }

    private void index(Waiter<T> waiter) {
        waiter.indexed = true;
        byDeadline.add(waiter);
    }

    private void advanceUnindexed(Waiter<T> past) {
        firstUnindexed = past.behind;
        if (firstUnindexed == null) {
            earliestUnindexed = Time.NEVER;
        }
    }

    /** Sorts a batch of waiters by deadline, if one of them may be due. */
    void indexIfDue(long now) {
        for (int left = BATCH; left > 0 && firstUnindexed != null && now >= earliestUnindexed; left--) {
            Waiter<T> waiter = firstUnindexed;
            index(waiter);
            advanceUnindexed(waiter);
        }
    }

    /** A sorted waiter whose time is up. */
    @Nullable
    Waiter<T> overdue(long now) {
        return byDeadline.isEmpty() || byDeadline.first().deadline > now ? null : byDeadline.first();
    }

    /** No deadline comes before this. */
    long nextDeadline() {
        return Math.min(earliestUnindexed, byDeadline.isEmpty() ? Time.NEVER : byDeadline.first().deadline);
    }
}
