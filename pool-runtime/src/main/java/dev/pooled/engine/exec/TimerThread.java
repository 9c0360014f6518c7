package dev.pooled.engine.exec;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.pooled.internal.Log;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A scheduler on one thread, which exists only while an alarm is due.
 *
 * <p>An error may cut any method here short. So the requests are in a lock-free set, which is sound after every step,
 * and an alarm counts as set only once the thread has been told.
 */
public final class TimerThread implements Scheduler {
    private final Time time;
    private final ThreadStarter threads;
    private final ConcurrentSkipListSet<Request> requests = new ConcurrentSkipListSet<>();
    private final ReferenceQueue<Entry> dropped = new ReferenceQueue<>();

    @GuardedBy("this")
    private long lastNumber;

    /** Written under this object's monitor. */
    private volatile @Nullable Thread thread;

    /** When the thread will look again unasked. */
    @GuardedBy("this")
    private long wakesAt;

    public TimerThread(Time time, ThreadStarter threads) {
        this.time = time;
        this.threads = threads;
    }

    @Override
    public Alarm alarm(Runnable action) {
        return new Entry(action, true);
    }

    @Override
    public Alarm weakAlarm(Runnable action) {
        return new Entry(action, false);
    }

    @Override
    public boolean isRunning() {
        return thread != null || wakeBy(Time.NEVER);
    }

    private synchronized boolean wakeBy(long when) {
        if (thread == null) {
            thread = threads.start("pooled-timer", this::serve);
        } else if (when < wakesAt) {
            LockSupport.unpark(thread);
            wakesAt = when;
        }
        return thread != null;
    }

    private void serve() {
        long idleSince = Time.NEVER;
        for (boolean failed = false; ; ) {
            try {
                if (failed) {
                    failed = false;
                    time.park(ThreadStarter.RETRY);
                }
                Thread.interrupted();
                long now = time.now();
                idleSince = requests.isEmpty() ? Math.min(idleSince, now) : Time.NEVER;
                if (now - idleSince >= ThreadStarter.LINGER && tryEnd()) {
                    return;
                }
                ringOrSleep(now);
            } catch (Throwable noMemory) {
                // Every timeout depends on this thread. The request that it was serving is still in the set.
                failed = true;
            }
        }
    }

    private synchronized boolean tryEnd() {
        if (!requests.isEmpty()) {
            return false;
        }
        thread = null;
        return true;
    }

    private void ringOrSleep(long now) {
        for (Object request = dropped.poll(); request != null; request = dropped.poll()) {
            requests.remove((Request) request);
        }
        Request first;
        long next;
        synchronized (this) {
            first = requests.isEmpty() ? null : requests.first();
            // No later than this, so that the request of a dropped pool does not keep the thread for long.
            next = Math.min(first == null ? Time.NEVER : first.due, now + ThreadStarter.LINGER);
            wakesAt = next;
        }
        if (first == null || next > now) {
            first = null; // It would keep its pool reachable from this frame.
            time.park(next - now);
            return;
        }
        Entry entry = first.get();
        if (entry != null) {
            entry.ring(first, now);
        }
        requests.remove(first);
    }

    private final class Entry implements Alarm {
        private final Runnable action;
        private final boolean strong;

        /** The time that the thread is known to have been told. Written under the timer's monitor. */
        private volatile long due = Time.NEVER;

        @GuardedBy("TimerThread.this")
        private @Nullable Request request;

        Entry(Runnable action, boolean strong) {
            this.action = action;
            this.strong = strong;
        }

        @Override
        public void ringBy(long when) {
            if (when < due) {
                bringForward(when);
            }
        }

        private void bringForward(long when) {
            synchronized (TimerThread.this) {
                Request old = request;
                if (old == null || when < old.due) {
                    Request sooner = new Request(this, when, ++lastNumber, dropped);
                    requests.add(sooner);
                    request = sooner;
                    if (old != null) {
                        requests.remove(old);
                    }
                }
                if (wakeBy(when)) {
                    due = Math.min(due, when);
                }
            }
        }

        @Override
        public void cancel() {
            synchronized (TimerThread.this) {
                Request old = request;
                request = null;
                due = Time.NEVER;
                if (old != null) {
                    requests.remove(old);
                }
            }
        }

        void ring(Request served, long now) {
            synchronized (TimerThread.this) {
                if (request == served) {
                    request = null;
                    due = Time.NEVER;
                }
            }
            try {
                action.run();
            } catch (Throwable failure) {
                ringBy(now + ThreadStarter.RETRY);
                if (!(failure instanceof VirtualMachineError)) {
                    Log.write(System.Logger.Level.ERROR, "The timer failed, and will retry", failure);
                }
            }
        }
    }

    private static final class Request extends WeakReference<Entry> implements Comparable<Request> {
        final long due;
        private final long number;

        @SuppressWarnings("unused") // Only there to be reachable.
        private final @Nullable Entry kept;

        Request(Entry entry, long due, long number, ReferenceQueue<Entry> dropped) {
            super(entry, dropped);
            this.due = due;
            this.number = number;
            this.kept = entry.strong ? entry : null;
        }

        @Override
        public int compareTo(Request other) {
            return due == other.due ? Long.compare(number, other.number) : Long.compare(due, other.due);
        }
    }
}
