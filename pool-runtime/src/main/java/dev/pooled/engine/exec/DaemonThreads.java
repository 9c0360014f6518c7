package dev.pooled.engine.exec;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Starts daemons that take nothing over from whichever caller happened to need them. */
public final class DaemonThreads implements ThreadStarter {
    private final ThreadGroup group = rootGroup();

    /** Java 17 has no method for this. */
    public static boolean isVirtual(Thread thread) {
        return thread.getClass().getName().equals("java.lang.VirtualThread");
    }

    public static ThreadGroup rootGroup() {
        ThreadGroup root = Objects.requireNonNull(Thread.currentThread().getThreadGroup());
        while (root.getParent() != null) {
            root = root.getParent();
        }
        return root;
    }

    @Override
    public @Nullable Thread start(String name, Runnable body) {
        try {
            Thread thread = SecurityContext.withNone(() -> newDaemon(name, body));
            thread.start();
            return thread;
        } catch (OutOfMemoryError noThread) {
            return null;
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // It would otherwise inherit a caller's.
    private Thread newDaemon(String name, Runnable body) {
        Thread thread = new Thread(group, body, name, 0, false);
        thread.setDaemon(true);
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setContextClassLoader(null);
        return thread;
    }
}
