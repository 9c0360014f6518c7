package dev.pooled;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.Objects;

/** Measures what is still reachable. */
final class Heap {
    static final long MEGABYTE = 1 << 20;

    private Heap() {}

    static long liveBytes() {
        System.gc();
        // As the collection left it: what other threads have allocated since then does not count.
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .map(MemoryPoolMXBean::getCollectionUsage)
                .filter(Objects::nonNull)
                .mapToLong(MemoryUsage::getUsed)
                .sum();
    }
}
