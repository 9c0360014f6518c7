package dev.pooled.engine;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Starts a pool's threads: named daemons, with the builder's class loader and no inherited thread-locals. */
final class PoolThreads {
    /** Idle threads end at once after a close. This only bounds the wait for one that runs a user's continuation. */
    private static final long END_PATIENCE = 50 * Time.MILLISECOND;

    private final String prefix;
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final AtomicInteger started = new AtomicInteger();
    private final Set<Thread> unfinished = ConcurrentHashMap.newKeySet();

    PoolThreads(String poolId) {
        this.prefix = "pooled-" + poolId + "-";
    }

    /** Returns null if the system has no thread to give. */
    @SuppressWarnings("ThreadPriorityCheck") // It would otherwise inherit a caller's.
    @Nullable
    Thread start(String job, Runnable body) {
        try {
            Thread thread = new Thread(null, body, prefix + job + "-" + started.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            thread.setPriority(Thread.NORM_PRIORITY);
            thread.setContextClassLoader(loader);
            unfinished.removeIf(old -> old.getState() == Thread.State.TERMINATED);
            thread.start();
            unfinished.add(thread);
            return thread;
        } catch (OutOfMemoryError | RuntimeException noThread) {
            return null;
        }
    }

    /** Undoes what user code may have done to the calling worker. */
    void cleanUp() {
        Thread.interrupted();
        Thread.currentThread().setContextClassLoader(loader);
    }

    /** Gives the threads a moment to end, so that a container that checks right after a close finds none. */
    @SuppressWarnings("ReferenceEquality")
    void awaitEnd() {
        long end = System.nanoTime() + END_PATIENCE;
        try {
            for (Thread thread : unfinished) {
                if (thread != Thread.currentThread()) {
                    TimeUnit.NANOSECONDS.timedJoin(thread, end - System.nanoTime());
                }
            }
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
        }
    }
}
