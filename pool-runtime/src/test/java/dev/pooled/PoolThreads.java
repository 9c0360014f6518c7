package dev.pooled;

import java.util.Arrays;
import java.util.List;

/** Finds the threads of pools by their names. */
final class PoolThreads {
    private PoolThreads() {}

    static List<Thread> of(String poolId) {
        return named("pooled-" + poolId + "-");
    }

    static List<Thread> named(String prefix) {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount() + 16];
        return Arrays.stream(threads, 0, root.enumerate(threads))
                .filter(thread -> thread.getName().startsWith(prefix))
                .toList();
    }
}
