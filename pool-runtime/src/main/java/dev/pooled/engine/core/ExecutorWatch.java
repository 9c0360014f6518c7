package dev.pooled.engine.core;

import dev.pooled.engine.exec.Time;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.Queue;

/** The grants that the user's executor has not run yet, and may never. */
@UnderLock
final class ExecutorWatch<T> {
    private final Outbox outbox;

    /** Linked, because an array that fails to grow loses what it held. */
    @SuppressWarnings("JdkObsolete")
    private final Queue<Waiter<T>> watched = new LinkedList<>();

    ExecutorWatch(Outbox outbox) {
        this.outbox = outbox;
    }

    /** Called before a grant is made. */
    void watch(Waiter<T> waiter) {
        if (waiter.dependsOnExecutor() && waiter.deadline != Time.NEVER) {
            while (!watched.isEmpty() && !watched.element().dependsOnExecutor()) {
                watched.remove();
            }
            watched.add(waiter);
        }
    }

    /** Has the workers deliver what the executor has not by the caller's deadline. Returns when to look again. */
    long expire(long now) {
        long next = Time.NEVER;
        for (Iterator<Waiter<T>> each = watched.iterator(); each.hasNext(); ) {
            Waiter<T> waiter = each.next();
            if (waiter.grant == null || !waiter.dependsOnExecutor()) {
                each.remove();
            } else if (now >= waiter.deadline) {
                outbox.post(Deferred.of(waiter::bypassExecutor));
                each.remove();
            } else {
                next = Math.min(next, waiter.deadline);
            }
        }
        return next;
    }
}
