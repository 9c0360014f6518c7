package dev.pooled;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Reaches virtual threads from sources that compile for Java 17. */
final class VirtualThreads {
    static final boolean AVAILABLE = Runtime.version().feature() >= 21;

    private VirtualThreads() {}

    static ExecutorService newExecutor() {
        try {
            return (ExecutorService)
                    Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        } catch (ReflectiveOperationException missing) {
            throw new IllegalStateException("Virtual threads need JDK 21", missing);
        }
    }
}
