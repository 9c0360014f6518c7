package dev.pooled.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A queue of tasks and the workers that run them.
 *
 * <p>The JDK's executors either cap their threads, so that hung tasks starve the rest, or start one for every task of a
 * burst. A lane starts a few at once and more only while a backlog is not moving, reviewed every millisecond.
 */
final class Lane {
    /** How long a thread looks out for what should come at once, before it pays for parking. */
    static final long SPIN = 20 * Time.MICROSECOND;

    /** After this much of it, the thread lets others have its core: they may be the ones it is waiting for. */
    private static final long HARD_SPIN = Time.MICROSECOND;

    private static final long LINGER = 2 * Time.SECOND;
    /** Up to here, slow tasks earn more threads. Beyond, only a standstill does. */
    private static final int AMPLE_THREADS = 128;

    private static final long NOT_REVIEWED = -1;

    private final String name;
    private final int eagerThreads;
    private final PoolThreads starter;
    private final Runnable requestReview;

    @GuardedBy("this")
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>(0);

    /** Newest first, so that the ones that are not needed reach the end of their lingering. */
    @GuardedBy("this")
    private final ArrayDeque<Worker> parked = new ArrayDeque<>(0);

    @GuardedBy("this")
    private int threads;

    /** Workers that will look at the queue without being told: starting, waking or spinning. */
    @GuardedBy("this")
    private int coming;

    @GuardedBy("this")
    private boolean someoneSpins;

    @GuardedBy("this")
    private long finished;

    @GuardedBy("this")
    private long finishedAtReview = NOT_REVIEWED;

    @GuardedBy("this")
    private boolean stopped;

    /** Lets the spinning worker watch the queue without the monitor. */
    private volatile boolean hasTasks;

    Lane(String name, int eagerThreads, PoolThreads starter, Runnable requestReview) {
        this.name = name;
        this.eagerThreads = eagerThreads;
        this.starter = starter;
        this.requestReview = requestReview;
    }

    @SuppressWarnings("ThreadPriorityCheck") // Nothing depends on the yield but speed.
    static void spinUntil(BooleanSupplier condition) {
        long start = System.nanoTime();
        for (long spent = 0; spent < SPIN && !condition.getAsBoolean(); spent = System.nanoTime() - start) {
            if (spent < HARD_SPIN) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
    }

    void execute(Runnable task) {
        enqueue(task, false);
    }

    void executeFirst(Runnable task) {
        enqueue(task, true);
    }

    private void enqueue(Runnable task, boolean first) {
        Worker sleeper;
        synchronized (this) {
            if (first) {
                tasks.addFirst(task);
            } else {
                tasks.addLast(task);
            }
            hasTasks = true;
            if (tasks.size() <= coming) {
                return;
            }
            sleeper = parked.poll();
            if (sleeper != null) {
                sleeper.summoned = true;
            } else if (threads < eagerThreads) {
                threads++;
            } else {
                watchBacklog();
                return;
            }
            coming++;
        }
        if (sleeper == null) {
            startWorker();
        } else {
            LockSupport.unpark(sleeper.thread);
        }
    }

    @GuardedBy("this")
    private void watchBacklog() {
        if (finishedAtReview == NOT_REVIEWED) {
            finishedAtReview = finished;
            requestReview.run();
        }
    }

    private void startWorker() {
        if (starter.start(name, () -> new Worker().work()) == null) {
            synchronized (this) {
                threads--;
                coming--;
                watchBacklog();
            }
        }
    }

    /** Adds workers if the backlog has hardly moved since the last review. */
    void review() {
        int recruits = 0;
        synchronized (this) {
            long progress = finished - finishedAtReview;
            boolean watched = finishedAtReview != NOT_REVIEWED;
            finishedAtReview = NOT_REVIEWED;
            if (!watched || tasks.size() <= coming) {
                return;
            }
            if (coming == 0 && progress == 0) {
                recruits = Math.min(tasks.size(), 1 + threads / 8);
            } else if (coming == 0 && progress < threads && threads < AMPLE_THREADS) {
                recruits = 1;
            }
            threads += recruits;
            coming += recruits;
            watchBacklog();
        }
        for (; recruits > 0; recruits--) {
            startWorker();
        }
    }

    synchronized void stop() {
        stopped = true;
        for (Worker sleeper = parked.poll(); sleeper != null; sleeper = parked.poll()) {
            sleeper.summoned = true;
            coming++;
            LockSupport.unpark(sleeper.thread);
        }
    }

    private final class Worker {
        final Thread thread = Thread.currentThread();
        volatile boolean summoned;

        void work() {
            for (boolean ran = runNext(false); ran; ran = runNext(true)) {
                starter.cleanUp();
            }
        }

        /** A method of its own, so that no finished task stays reachable from this thread's stack. */
        private boolean runNext(boolean finishedOne) {
            Runnable task = take(finishedOne);
            if (task == null) {
                return false;
            }
            try {
                task.run();
            } catch (Throwable escaped) {
                // Tasks guard the user's code themselves, so this is the JVM in trouble. The lane's counts must hold.
                Events.log(System.Logger.Level.ERROR, thread.getName() + ": a task failed", escaped);
            }
            return true;
        }

        private @Nullable Runnable take(boolean finishedOne) {
            boolean spins = false;
            for (boolean justFinished = finishedOne; ; justFinished = false) {
                synchronized (Lane.this) {
                    if (justFinished) {
                        finished++;
                    } else {
                        coming--;
                        someoneSpins &= !spins;
                    }
                    Runnable task = tasks.poll();
                    if (task != null) {
                        hasTasks = !tasks.isEmpty();
                        return task;
                    }
                    if (stopped) {
                        threads--;
                        return null;
                    }
                    spins = justFinished && !someoneSpins;
                    if (spins) {
                        someoneSpins = true;
                        coming++;
                    } else {
                        summoned = false;
                        parked.push(this);
                    }
                }
                if (spins) {
                    spinUntil(() -> hasTasks);
                } else if (!awaitSummons()) {
                    return null;
                }
            }
        }

        private boolean awaitSummons() {
            long end = System.nanoTime() + LINGER;
            for (long left = LINGER; !summoned && left > 0; left = end - System.nanoTime()) {
                Thread.interrupted();
                LockSupport.parkNanos(Lane.this, left);
            }
            Thread.interrupted();
            synchronized (Lane.this) {
                if (!summoned) {
                    parked.removeLastOccurrence(this);
                    threads--;
                }
                return summoned;
            }
        }
    }
}
