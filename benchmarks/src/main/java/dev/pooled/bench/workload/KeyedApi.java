package dev.pooled.bench.workload;

import dev.pooled.Lease;
import dev.pooled.bench.item.TenantWidgetClient;
import dev.pooled.bench.item.TenantWidgetFactory;
import dev.pooled.bench.item.TenantWidgetPool;
import dev.pooled.bench.item.Widget;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The generated keyed pool's own methods, for one warm key. */
@State(Scope.Benchmark)
public class KeyedApi {
    // A parameter, so that the compiler cannot fold it.
    @Param("7")
    public Integer key;

    @Param("")
    public String option;

    @Param("false")
    public boolean capped;

    private TenantWidgetPool pool;

    @Setup
    public void open() {
        pool = new TenantWidgetPool(new TenantWidgetFactory(0), builder -> {
            builder.configure(Api.setting(option), "");
            if (capped) {
                builder.maxPerKey(tenant -> 1 + tenant % 3);
            }
        });
    }

    @TearDown
    public void close() {
        pool.close();
    }

    @Benchmark
    public int lease() {
        try (Lease<Widget> lease = pool.lease(key)) {
            return lease.get().number();
        }
    }

    /** A key's whole life: its first item is made, and destroyed again. */
    @Benchmark
    public int leaseAndRemove() {
        int number = lease();
        pool.remove(key);
        return number;
    }

    @Benchmark
    public int client() {
        try (TenantWidgetClient client = pool.client(key)) {
            return client.number();
        }
    }
}
