package dev.pooled.bench.workload;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Takes many items, then returns them in the same order. */
public class Batch extends WidgetWorkload {
    @Param("4")
    public int batch;

    private Object[] held = {};

    @Override
    void begin() {
        held = new Object[batch];
    }

    @Benchmark
    public void takeAndReturn() throws Exception {
        for (int i = 0; i < held.length; i++) {
            held[i] = lender.take();
        }
        for (Object handle : held) {
            lender.give(handle);
        }
    }
}
