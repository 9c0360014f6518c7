package dev.pooled.engine.exec;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.pooled.internal.Log;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Workers that start on demand, and end when they are idle and no item has a {@link Tie} to them.
 *
 * <p>The JDK's executors either cap their threads, so that hung tasks starve the rest, or start one for every task of a
 * burst. Here at most one worker at a time is on its way to the tasks, and it calls the next only if it leaves some
 * behind. So quick tasks are done by the threads there are, and blocked ones always get company.
 *
 * <p>A submitter's stack may overflow at any call. So each change of a list is one method that calls nothing.
 */
public final class WorkerThreads implements Workers {
    /** After this many new threads in a row, further ones come at the pace below. */
    private static final int BURST = 32;

    private static final long PACE = Time.MILLISECOND;

    /** How long the tasks of an elastic queue may all be stuck before more are let through. */
    private static final long STALL = 500 * Time.MILLISECOND;

    /** On a worker, that worker. */
    private static final ThreadLocal<@Nullable Worker> CURRENT = new ThreadLocal<>();

    private final Time time;
    private final Scheduler scheduler;
    private final ThreadStarter threads;
    private final Scheduler.Alarm retry;

    /** The first task that is within its queue's limit. Written under the monitor. */
    private volatile @Nullable Task first;

    @GuardedBy("this")
    private @Nullable Task last;

    /** The top of a stack, so that the workers that are not needed reach the end of their lingering. */
    @GuardedBy("this")
    private @Nullable Worker sleeper;

    /** The worker that will look at the tasks without being told: it is starting, waking or spinning. */
    @GuardedBy("this")
    private @Nullable Worker onItsWay;

    /** Whether a task has ended since a worker last began to spin. Then another is likely to come at once. */
    @GuardedBy("this")
    private boolean isLively;

    @GuardedBy("this")
    private long nextStart;

    public WorkerThreads(Time time, Scheduler scheduler, ThreadStarter threads) {
        this.time = time;
        this.scheduler = scheduler;
        this.threads = threads;
        this.retry = scheduler.alarm(this::callWorker);
        this.nextStart = -BURST * PACE;
    }

    @Override
    public TaskQueue queue(WorkContext context, int limit) {
        return new Line(context, limit, false);
    }

    @Override
    public TaskQueue elasticQueue(WorkContext context, int limit) {
        return new Line(context, limit, true);
    }

    /** Sees to it that a worker is on its way, if a task waits. */
    private void callWorker() {
        Worker called;
        boolean isNew;
        synchronized (this) {
            if (first == null) {
                return;
            }
            if (onItsWay != null) {
                onItsWay.isCalled = true;
                return;
            }
            called = sleeper;
            isNew = called == null;
            if (called == null) {
                long now = time.now();
                nextStart = Math.max(nextStart + PACE, now - BURST * PACE);
                called = new Worker(Math.min(nextStart - now, PACE));
            } else {
                sleeper = called.below;
                called.below = null;
            }
            onItsWay = called;
        }
        boolean told = false;
        try {
            if (isNew) {
                told = threads.start("pooled-worker", called) != null;
            } else {
                LockSupport.unpark(called.thread);
                told = true;
            }
        } finally {
            if (!told) {
                // A sleeper that is off the stack ends when its lingering does.
                synchronized (this) {
                    onItsWay = onItsWay == called ? null : onItsWay;
                }
            }
        }
        if (!told) {
            retry.ringBy(time.now() + ThreadStarter.RETRY);
        }
    }

    final class Line implements TaskQueue {
        private final WorkContext context;
        private final int limit;

        /** Null unless the queue is elastic. */
        private final Scheduler.@Nullable Alarm stallCheck;

        // Guarded by the workers' monitor.
        private int counted;
        private @Nullable Task firstHeld;
        private @Nullable Task lastHeld;

        private int extra;
        private boolean anyEnded;

        Line(WorkContext context, int limit, boolean elastic) {
            this.context = context;
            this.limit = limit;
            this.stallCheck = elastic ? scheduler.alarm(this::widenIfStalled) : null;
        }

        private void widenIfStalled() {
            synchronized (WorkerThreads.this) {
                extra += firstHeld != null && !anyEnded ? limit + extra : 0;
                anyEnded = false;
                admit();
                watchForStall();
            }
            callWorker();
        }

        private void watchForStall() {
            if (firstHeld != null && stallCheck != null) {
                stallCheck.ringBy(time.now() + STALL);
            }
        }

        /**
         * A task that submits the next of its kind, as a continuation does by its release, is mostly about to end. So a
         * spinning worker leaves the next to the same thread until its spin is over, which keeps a chain on one core.
         */
        @Override
        public void submit(Task task) {
            Worker coming;
            synchronized (WorkerThreads.this) {
                if (task.queue == null) {
                    task.queue = this;
                    if (lastHeld == null) {
                        anyEnded = false;
                        firstHeld = task;
                    } else {
                        lastHeld.next = task;
                    }
                    lastHeld = task;
                }
                admit();
                watchForStall();
                coming = onItsWay;
            }
            if (coming == null) {
                callWorker();
            } else if (!isServedByThisThread()) {
                coming.isCalled = true;
            }
        }

        private boolean isServedByThisThread() {
            Worker current = CURRENT.get();
            return current != null && current.task != null && current.task.queue == this;
        }

        @Override
        public void writeOff(Task task) {
            uncount(task, false);
            callWorker();
        }

        private void uncount(Task task, boolean ended) {
            synchronized (WorkerThreads.this) {
                if (task.counted) {
                    task.counted = false;
                    counted--;
                    anyEnded |= ended;
                    extra = counted < limit ? 0 : extra;
                }
                admit();
            }
        }

        /** Offers the workers as many tasks as the limit allows. A queue that has no worker yet goes first. */
        @GuardedBy("WorkerThreads.this")
        private void admit() {
            for (Task task = firstHeld; task != null && counted - extra < limit; task = firstHeld) {
                firstHeld = task.next;
                lastHeld = firstHeld == null ? null : lastHeld;
                task.counted = true;
                if (counted++ == 0 || last == null) {
                    task.next = first;
                    last = last == null ? task : last;
                    first = task;
                } else {
                    task.next = null;
                    last.next = task;
                    last = task;
                }
            }
        }
    }

    private final class Worker implements Runnable, BooleanSupplier {
        private final long delay;

        private @Nullable Thread thread;

        // Guarded by the workers' monitor.
        private @Nullable Worker below;

        /** A field, and null between tasks, so that none stays reachable from this thread's stack. */
        private @Nullable Task task;

        // With the task, these say where to carry on after an error.
        private boolean hasRun;
        private boolean sleeps;

        /** Ends a spin early. The worker looks at the tasks after every spin, so nothing depends on it but speed. */
        private volatile boolean isCalled;

        Worker(long delay) {
            this.delay = delay;
        }

        @Override
        public void run() {
            for (long pause = delay; ; pause = ThreadStarter.RETRY) {
                try {
                    LockSupport.parkNanos(pause);
                    serve();
                    return;
                } catch (VirtualMachineError noMemory) {
                    // Any step may take memory, if only to load a class. While this one is counted on, no other comes.
                }
            }
        }

        private void serve() {
            thread = Thread.currentThread();
            CURRENT.set(this);
            while (!sleeps || sleep()) {
                if (task != null && !hasRun) {
                    work(task);
                }
                lookForTask();
            }
        }

        /** Takes the next task. Without one, it spins for one or goes on the stack of sleepers. */
        private void lookForTask() {
            synchronized (WorkerThreads.this) {
                if (task != null) {
                    Objects.requireNonNull(task.queue).uncount(task, true);
                    isLively = true;
                }
                onItsWay = onItsWay == this ? null : onItsWay;
                if (poll()) {
                    return;
                }
                if (onItsWay != null || !isLively) {
                    below = sleeper;
                    sleeper = this;
                    sleeps = true;
                    return;
                }
                isLively = false;
                onItsWay = this;
                isCalled = false;
            }
            Spinning.until(this);
        }

        /** Whether to stop spinning. */
        @Override
        public boolean getAsBoolean() {
            return isCalled;
        }

        @GuardedBy("WorkerThreads.this")
        private boolean poll() {
            Task taken = first;
            if (taken != null) {
                first = taken.next;
                last = taken.next == null ? null : last;
                taken.next = null;
            }
            task = taken;
            hasRun = false;
            return taken != null;
        }

        private void work(Task running) {
            if (first != null) {
                callWorker();
            }
            try {
                Objects.requireNonNull(running.queue).context.run(running);
            } catch (OutOfMemoryError | InternalError noMemory) {
                // The JDK reports a lack of memory while it links a lambda as an internal error.
                throw noMemory;
            } catch (Throwable fault) {
                // Tasks guard the user's code themselves, so another try would end the same way.
                Log.write(System.Logger.Level.ERROR, "A worker's task failed", fault);
            }
            hasRun = true;
        }

        /** Returns whether this worker was called. If not, it has left the stack and must end. */
        private boolean sleep() {
            long now = time.now();
            for (long end = now + ThreadStarter.LINGER; ; now = time.now()) {
                synchronized (WorkerThreads.this) {
                    if (onItsWay == this) {
                        sleeps = false;
                        return true;
                    }
                    if (now >= end && !Tie.holdsThisThread()) {
                        leaveStack();
                        return false;
                    }
                }
                end = now >= end ? now + ThreadStarter.LINGER : end;
                Thread.interrupted();
                time.park(end - now);
            }
        }

        @GuardedBy("WorkerThreads.this")
        private void leaveStack() {
            if (sleeper == this) {
                sleeper = below;
            }
            for (Worker above = sleeper; above != null; above = above.below) {
                if (above.below == this) {
                    above.below = below;
                }
            }
        }
    }
}
