package dev.pooled.bench.workload;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;

/** Holds all items but a thousandth. Each round returns some from scattered places, and then leases as many. */
public class Scatter extends WidgetWorkload {
    /** More than any contender remembers per thread, so that each has to find free items. */
    public static final int ROUND = 100;

    private Object[] held = {};
    private int[] order = {};
    private int next;

    @Override
    void begin() throws Exception {
        held = lender.take(size - size / 1000).toArray();
        List<Integer> places =
                new ArrayList<>(IntStream.range(0, held.length).boxed().toList());
        Collections.shuffle(places, new Random(1));
        order = places.stream().mapToInt(Integer::intValue).toArray();
    }

    @Override
    void end() {
        Arrays.stream(held).forEach(lender::give);
    }

    @Benchmark
    public void returnAndTake() throws Exception {
        int from = next + ROUND <= order.length ? next : 0;
        next = from + ROUND;
        for (int i = from; i < next; i++) {
            lender.give(held[order[i]]);
        }
        for (int i = from; i < next; i++) {
            held[order[i]] = lender.take();
        }
    }
}
