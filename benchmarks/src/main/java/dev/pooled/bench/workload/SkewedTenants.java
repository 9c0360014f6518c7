package dev.pooled.bench.workload;

import dev.pooled.bench.contender.KeyedLender;
import dev.pooled.bench.contender.Lender;
import dev.pooled.bench.item.Widget;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;

/** Leases for a random tenant by Zipf's law: the nth busiest asks 1/n as often as the busiest. */
final class SkewedTenants implements Lender<Widget, Object> {
    private record Taken(Integer key, Object handle) {}

    private final KeyedLender<Object> lender;
    private final Integer[] keys;
    private final double[] weightUpTo;
    private final LongAdder leases = new LongAdder();

    SkewedTenants(KeyedLender<Object> lender, int tenants) {
        this.lender = lender;
        keys = KeyedLender.keys(tenants);
        weightUpTo = new double[tenants];
        Arrays.setAll(weightUpTo, rank -> 1.0 / (rank + 1));
        Arrays.parallelPrefix(weightUpTo, Double::sum);
    }

    long leases() {
        return leases.sum();
    }

    @Override
    public Object take() throws Exception {
        int found =
                Arrays.binarySearch(weightUpTo, ThreadLocalRandom.current().nextDouble(weightUpTo[keys.length - 1]));
        Integer key = keys[found < 0 ? -found - 1 : found];
        Taken taken = new Taken(key, lender.take(key));
        leases.increment();
        return taken;
    }

    @Override
    public Widget item(Object taken) {
        return lender.item(((Taken) taken).handle());
    }

    @Override
    public void give(Object taken) {
        lender.give(((Taken) taken).key(), ((Taken) taken).handle());
    }

    @Override
    public void close() {
        lender.close();
    }
}
