package dev.pooled.engine.core;

import dev.pooled.engine.exec.Time;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.Queue;

/** The grants that the user's executor has not run yet, and may never. */
@UnderLock
final class ExecutorWatch {
    /** How long the executor has for a caller who set no deadline. */
    private static final long PATIENCE = 30 * Time.SECOND;

    private record Watched(Waiter<?> waiter, long deadline) {}

    private final Time time;
    private final Outbox outbox;

    /** Linked, because an array that fails to grow loses what it held. */
    @SuppressWarnings("JdkObsolete")
    private final Queue<Watched> watched = new LinkedList<>();

    /** When every grant is overdue, whatever its own deadline. */
    private long latest = Time.NEVER;

    ExecutorWatch(Time time, Outbox outbox) {
        this.time = time;
        this.outbox = outbox;
    }

    boolean isEmpty() {
        return watched.isEmpty();
    }

    /** Called before a grant is made. */
    void watch(Waiter<?> waiter) {
        if (waiter.dependsOnExecutor()) {
            while (!watched.isEmpty() && !watched.element().waiter.dependsOnExecutor()) {
                watched.remove();
            }
            watched.add(new Watched(waiter, waiter.deadline == Time.NEVER ? time.now() + PATIENCE : waiter.deadline));
        }
    }

    /** For a close. The executor may have been shut down first, or be the very thread that waits for the close. */
    void hurry(long closeTimeout) {
        if (!isEmpty()) {
            long now = time.now();
            latest = Math.min(latest, now + Math.min(Health.SLOW, closeTimeout / 2));
            outbox.watch(latest, now);
        }
    }

    /** Has the workers deliver what the executor has not by the caller's deadline. Returns when to look again. */
    long expire(long now) {
        long next = Time.NEVER;
        for (Iterator<Watched> each = watched.iterator(); each.hasNext(); ) {
            Watched entry = each.next();
            Waiter<?> waiter = entry.waiter;
            long deadline = Math.min(entry.deadline, latest);
            if (waiter.grant == null || !waiter.dependsOnExecutor()) {
                each.remove();
            } else if (now >= deadline) {
                outbox.post(Deferred.of(waiter::bypassExecutor));
                each.remove();
            } else {
                next = Math.min(next, deadline);
            }
        }
        return next;
    }
}
