package dev.pooled.bench.workload;

import dev.pooled.bench.contender.Clearable;
import dev.pooled.bench.contender.Contender;
import dev.pooled.bench.contender.Lender;
import dev.pooled.bench.contender.Shape;
import dev.pooled.bench.item.Widget;
import dev.pooled.bench.item.WidgetFactory;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Filling, clearing and closing a pool. */
@State(Scope.Benchmark)
public class Lifecycle {
    @Param("POOLED")
    public Contender contender;

    @Param("20")
    public int size;

    @Param("0")
    public int creationMillis;

    private Lender<Widget, Object> open() throws Exception {
        return contender.open(new WidgetFactory(creationMillis), Shape.of(size));
    }

    @Benchmark
    public void buildAndClose() throws Exception {
        open().close();
    }

    @Benchmark
    public void startUp(Figures figures) throws Exception {
        long start = System.nanoTime();
        Lender<Widget, Object> lender = open();
        figures.figure = (double) (System.nanoTime() - start);
        lender.close();
    }

    @Benchmark
    public void clear(Full full, Figures figures) throws Exception {
        long start = System.nanoTime();
        ((Clearable) full.lender).clear();
        figures.figure = (double) (System.nanoTime() - start);
    }

    /** A full pool. */
    @State(Scope.Benchmark)
    public static class Full {
        private Lender<Widget, Object> lender;

        @Setup
        public void open(Lifecycle lifecycle) throws Exception {
            lender = lifecycle.open();
        }

        @TearDown
        public void close() throws Exception {
            lender.close();
        }
    }
}
