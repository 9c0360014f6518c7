package dev.pooled.engine.exec;

import org.jspecify.annotations.Nullable;

/** What a worker takes on while it serves a pool: the pool's name, and the class loader and rights of its builder. */
public final class WorkContext {
    private final String threadName;
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final SecurityContext security = new SecurityContext();

    /** Captures the calling thread's context. */
    public WorkContext(String threadName) {
        this.threadName = threadName;
    }

    /** Runs the task on the calling worker, and leaves that with no trace of it but the name. */
    void run(Runnable task) {
        Thread worker = Thread.currentThread();
        // Renaming is a system call, so a worker keeps the name until it serves another pool.
        if (!worker.getName().equals(threadName)) {
            worker.setName(threadName);
        }
        worker.setContextClassLoader(loader);
        try {
            security.run(task);
        } finally {
            worker.setContextClassLoader(null);
            Thread.interrupted();
        }
    }
}
