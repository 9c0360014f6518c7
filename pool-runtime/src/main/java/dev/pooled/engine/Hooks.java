package dev.pooled.engine;

import dev.pooled.DestroyReason;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The hooks that are queued or running, their roles and their timeouts. Guarded by the pool's lock. */
@SuppressWarnings("EnumOrdinal") // A private tally that every settle reads.
final class Hooks<T> {
    private final PoolEngine<T> pool;
    private final int[] counts = new int[Role.values().length];
    private @Nullable Hook<T> newest;
    private int size;
    /** No hook turns slow or overdue before this. */
    private long nextChange = Time.NEVER;

    Hooks(PoolEngine<T> pool) {
        this.pool = pool;
    }

    int size() {
        return size;
    }

    int count(Role role) {
        return counts[role.ordinal()];
    }

    void start(Hook<T> hook) {
        hook.next = newest;
        if (newest != null) {
            newest.previous = hook;
        }
        newest = hook;
        size++;
        counts[hook.role.ordinal()]++;
        pool.lock.defer(hook);
    }

    void finish(Hook<T> hook) {
        if (hook.previous == null) {
            newest = hook.next;
        } else {
            hook.previous.next = hook.next;
        }
        if (hook.next != null) {
            hook.next.previous = hook.previous;
        }
        hook.previous = null;
        hook.next = null;
        size--;
        counts[hook.role.ordinal()]--;
    }

    private void recast(Hook<T> hook, Role role) {
        counts[hook.role.ordinal()]--;
        hook.role = role;
        counts[role.ordinal()]++;
    }

    /** Starts the clock on one of the user's methods, which the calling worker is about to run. Takes the lock. */
    boolean beginStep(Hook<T> hook, String step, long now, long slowAfter, long timeout) {
        pool.lock.lock();
        try {
            if (!hook.role.isWanted() && hook.role != Role.DESTROYING) {
                return false;
            }
            hook.allowInterrupt();
            hook.step = step;
            hook.stepSince = now;
            hook.slowAt = Time.after(now, slowAfter);
            hook.overdueAt = Time.after(now, timeout);
            nextChange = Math.min(nextChange, Math.min(hook.slowAt, hook.overdueAt));
            pool.timer.watch(nextChange, now);
            return true;
        } finally {
            pool.lock.unlock();
        }
    }

    /** Stops that clock. Returns whether the outcome still matters, and is not reported already. Takes the lock. */
    boolean endStep(Hook<T> hook) {
        pool.lock.lock();
        try {
            hook.step = null;
            hook.slowAt = Time.NEVER;
            hook.overdueAt = Time.NEVER;
            return hook.role.isWanted();
        } finally {
            pool.lock.unlock();
        }
    }

    /** Whether the hook's item is still meant for a caller. Takes the lock. */
    boolean isWanted(Hook<T> hook) {
        pool.lock.lock();
        try {
            return hook.role.isWanted();
        } finally {
            pool.lock.unlock();
        }
    }

    /** Gives up on the items that are being created or checked, and if asked interrupts that work. */
    void abandonAll(DestroyReason reason, boolean interrupt) {
        for (Hook<T> hook = newest; hook != null; hook = hook.next) {
            if (hook instanceof ReadyingHook<T> readying && hook.role != Role.OVERDUE) {
                if (hook.role.isWanted()) {
                    readying.abandon(reason);
                    recast(hook, hook instanceof Creation ? Role.CREATING_IN_VAIN : Role.CHECKING_IN_VAIN);
                }
                if (interrupt) {
                    interrupt(hook);
                }
            }
        }
    }

    /** An interrupt closes the channel that a thread is blocked in, which is user code, so a worker sends it. */
    private void interrupt(Hook<T> hook) {
        if (hook.step != null) {
            pool.lock.defer(Errand.of(() -> pool.workers.deliveries.executeFirst(hook::interrupt)));
        }
    }

    /** Deals with hooks that have become slow or overdue, and returns when to look again. */
    long expire(long now) {
        if (size == 0) {
            nextChange = Time.NEVER;
        } else if (now >= nextChange) {
            nextChange = Time.NEVER;
            for (Hook<T> hook = newest; hook != null; hook = hook.next) {
                age(hook, now);
                nextChange = Math.min(nextChange, Math.min(hook.slowAt, hook.overdueAt));
            }
        }
        return nextChange;
    }

    private void age(Hook<T> hook, long now) {
        if (now >= hook.slowAt) {
            hook.slowAt = Time.NEVER;
            if (hook.role.isWanted()) {
                recast(hook, hook instanceof Creation ? Role.CREATING_SLOWLY : Role.CHECKING_SLOWLY);
            }
        }
        if (now >= hook.overdueAt) {
            TimeoutException timeout = new TimeoutException(
                    hook.step + " did not return within " + (hook.isChecking() ? "preparation" : "creation")
                            + "Timeout (" + Time.text(hook.overdueAt - hook.stepSince) + ")");
            hook.slowAt = Time.NEVER;
            hook.overdueAt = Time.NEVER;
            interrupt(hook);
            hook.overran(timeout, now);
            recast(hook, Role.OVERDUE);
        }
    }

    /** The hook whose present step began first. */
    @Nullable
    Hook<T> longestRunning() {
        Hook<T> longest = null;
        for (Hook<T> hook = newest; hook != null; hook = hook.next) {
            if (hook.step != null && (longest == null || hook.stepSince <= longest.stepSince)) {
                longest = hook;
            }
        }
        return longest;
    }
}
