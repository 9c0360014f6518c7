package dev.pooled.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs an action by the earliest time asked for, on a thread that exists only while it is needed. Ringing forgets all
 * requests, so the action must ask again for whatever is still to come.
 */
final class Alarm {
    private static final long LINGER = Time.SECOND;
    private static final long RETRY = 10 * Time.MILLISECOND;

    private final String name;
    private final Time time;
    private final PoolThreads threads;
    private final Runnable action;

    /** Written under this object's monitor. Anything but NEVER means that there is a thread. */
    private volatile long due = Time.NEVER;

    private volatile boolean stopped;

    @GuardedBy("this")
    private @Nullable Thread thread;

    Alarm(String name, Time time, PoolThreads threads, Runnable action) {
        this.name = name;
        this.time = time;
        this.threads = threads;
        this.action = action;
    }

    /** Returns false if no thread could be started. The next request tries again. */
    boolean ringBy(long when) {
        return when >= due || bringForward(when);
    }

    private synchronized boolean bringForward(long when) {
        if (thread == null) {
            thread = threads.start(name, this::run);
        }
        if (thread == null) {
            return false;
        }
        // Written before the unpark: a lingering thread that woke first would see nothing due, and park again.
        due = Math.min(due, when);
        LockSupport.unpark(thread);
        return true;
    }

    /** Rings once more if a request is open, and from now on lets the thread end without lingering. */
    synchronized void stop() {
        stopped = true;
        if (thread != null) {
            bringForward(0);
        }
    }

    private void run() {
        boolean lingered = false;
        while (true) {
            Thread.interrupted();
            long now = time.now();
            long next;
            synchronized (this) {
                next = due;
                if (next == Time.NEVER && (lingered || stopped)) {
                    thread = null;
                    return;
                }
                if (next <= now) {
                    due = Time.NEVER;
                }
            }
            lingered = next == Time.NEVER;
            if (lingered) {
                linger();
            } else if (next <= now) {
                ring(now);
            } else {
                time.park(next - now);
            }
        }
    }

    private void linger() {
        long end = System.nanoTime() + LINGER;
        for (long left = LINGER; left > 0 && due == Time.NEVER; left = end - System.nanoTime()) {
            Thread.interrupted();
            LockSupport.parkNanos(this, left);
        }
    }

    private void ring(long now) {
        try {
            action.run();
        } catch (Throwable failure) {
            // Every timeout depends on this thread, so it must outlive a moment without memory.
            ringBy(now + RETRY);
            Events.log(
                    System.Logger.Level.ERROR, Thread.currentThread().getName() + " failed, and will retry", failure);
        }
    }
}
