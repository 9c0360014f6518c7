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

    private TenantWidgetPool pool;

    @Setup
    public void open() {
        pool = new TenantWidgetPool(new TenantWidgetFactory(0));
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

    @Benchmark
    public int client() {
        try (TenantWidgetClient client = pool.client(key)) {
            return client.number();
        }
    }
}
