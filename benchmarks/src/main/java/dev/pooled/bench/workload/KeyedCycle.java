package dev.pooled.bench.workload;

import dev.pooled.bench.contender.KeyedContender;
import dev.pooled.bench.contender.KeyedLender;
import dev.pooled.bench.item.TenantWidgetFactory;
import java.util.concurrent.ThreadLocalRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Lease, use and release for a random warm key. Each key has room for every thread, so nobody waits for a holder. */
@State(Scope.Benchmark)
public class KeyedCycle {
    public static final int MOST_THREADS = 32;

    @Param("POOLED")
    public KeyedContender contender;

    @Param("10")
    public int keys;

    private KeyedLender<Object> lender;
    private Integer[] tenants;

    @Setup
    public void open() throws Exception {
        tenants = KeyedLender.keys(keys);
        lender = contender.open(new TenantWidgetFactory(0), keys * MOST_THREADS, MOST_THREADS);
        lender.warm(tenants);
    }

    @TearDown
    public void close() {
        lender.close();
    }

    @Benchmark
    public int cycle() throws Exception {
        Integer key = tenants[ThreadLocalRandom.current().nextInt(tenants.length)];
        Object handle = lender.take(key);
        int number = lender.item(handle).number();
        lender.give(key, handle);
        return number;
    }
}
