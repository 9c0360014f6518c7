package dev.pooled.bench.workload;

import dev.pooled.bench.contender.Check;
import dev.pooled.bench.contender.Shape;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Lease, use and release, with an item always free. */
public class Cycle extends WidgetWorkload {
    @Param("NONE")
    public Check check;

    @Param("false")
    public boolean polluted;

    @Override
    Shape shape() {
        return new Shape(size, check, false);
    }

    @Override
    void begin() throws Exception {
        if (polluted) {
            Pollution.spread(contender);
        }
    }

    @Benchmark
    public int cycle() throws Exception {
        Object handle = lender.take();
        int number = lender.item(handle).number();
        lender.give(handle);
        return number;
    }
}
