package dev.pooled.engine.exec;

import org.jspecify.annotations.Nullable;

/**
 * Work for a worker. It carries its own link, so that queueing it needs no memory. If {@link #run} is cut short
 * for lack of memory, it is called again until it returns.
 */
public abstract class Task implements Runnable {
    // Guarded by the monitor of the workers that it was submitted to.
    @Nullable
    Task next;

    WorkerThreads.@Nullable Line queue;

    /** Whether it takes up a part of its queue's limit. */
    boolean counted;

    /** Asks the task to give up, if it can. It does not block. */
    public void stop() {}

    public static Task of(Runnable work) {
        return new Task() {
            @Override
            public void run() {
                work.run();
            }
        };
    }
}
