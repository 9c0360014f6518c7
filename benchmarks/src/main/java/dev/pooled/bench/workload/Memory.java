package dev.pooled.bench.workload;

import dev.pooled.bench.contender.AsyncContender;
import dev.pooled.bench.contender.Contender;
import dev.pooled.bench.contender.KeyedContender;
import dev.pooled.bench.contender.KeyedLender;
import dev.pooled.bench.contender.Shape;
import dev.pooled.bench.item.TenantWidgetFactory;
import dev.pooled.bench.item.WidgetFactory;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The heap that stays in use after a full collection. The serial collector, told to leave no gaps, counts it exactly. */
@State(Scope.Benchmark)
@Fork(jvmArgsAppend = {"-XX:+UseSerialGC", "-XX:MarkSweepDeadRatio=0"})
public class Memory {
    // Small sizes are measured many times over, so that the JVM's own few kilobytes do not count.
    private static final int AT_LEAST = 800;

    @Param("POOLED")
    public String contender;

    @Param("8")
    public int size;

    // Closed only at the end: what a closed pool lets go of late would be taken off the next iteration's figure.
    private final List<AutoCloseable> opened = new ArrayList<>();

    /** A full pool's bytes over its size, with the items, which take 16 bytes each. */
    @Benchmark
    public void perItem(Figures figures) throws Exception {
        long before = heapInUse();
        for (int i = 0; i < copies(); i++) {
            opened.add(Contender.valueOf(contender).open(new WidgetFactory(), Shape.of(size))::close);
        }
        figures.figure = bytesEach(before);
    }

    /** The bytes of a waiting non-blocking request, with its timeout and its callback. */
    @Benchmark
    public void perWaiter(Figures figures) throws Exception {
        List<Line> lines = new ArrayList<>();
        for (int i = 0; i < copies(); i++) {
            Line line = new Line(AsyncContender.valueOf(contender));
            lines.add(line);
            opened.add(line::close);
        }
        long before = heapInUse();
        lines.forEach(line -> line.add(size));
        figures.figure = bytesEach(before);
    }

    /** The bytes of a key with one idle item, which takes 16 of them. The key itself is not counted. */
    @Benchmark
    public void perKey(Figures figures) throws Exception {
        Integer[] keys = KeyedLender.keys(size);
        long before = heapInUse();
        for (int i = 0; i < copies(); i++) {
            KeyedLender<Object> lender = KeyedContender.valueOf(contender).open(new TenantWidgetFactory(0), size, 3);
            opened.add(lender::close);
            lender.warm(keys);
        }
        try {
            figures.figure = bytesEach(before);
        } finally {
            Reference.reachabilityFence(keys);
        }
    }

    @TearDown
    public void close() throws Exception {
        for (AutoCloseable pool : opened) {
            pool.close();
        }
    }

    private int copies() {
        return Math.max(1, AT_LEAST / size);
    }

    private double bytesEach(long before) {
        return (double) (heapInUse() - before) / (copies() * size);
    }

    private static long heapInUse() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(area -> area.getType() == MemoryType.HEAP)
                .mapToLong(area -> area.getCollectionUsage().getUsed())
                .sum();
    }
}
