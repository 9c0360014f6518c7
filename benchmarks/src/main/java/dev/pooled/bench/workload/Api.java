package dev.pooled.bench.workload;

import dev.pooled.Lease;
import dev.pooled.LeaseInfo;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.PoolStats;
import dev.pooled.SharedLimit;
import dev.pooled.bench.contender.Contender;
import dev.pooled.bench.item.Numbered;
import dev.pooled.bench.item.Widget;
import dev.pooled.bench.item.WidgetClient;
import dev.pooled.bench.item.WidgetFactory;
import dev.pooled.bench.item.WidgetPool;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The generated pool's own methods, called as an application calls them. */
@State(Scope.Benchmark)
public class Api {
    private static final CompletableFuture<Integer> FINISHED = CompletableFuture.completedFuture(1);

    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    @Param("8")
    public int size;

    @Param("false")
    public boolean idleTimeout;

    @Param("false")
    public boolean polluted;

    @Param("false")
    public boolean sharedLimit;

    /** One further option, such as {@code autoSize=true}. */
    @Param("")
    public String option;

    private WidgetPool pool;
    private Numbered facade;
    private int extra;

    @Setup
    public void open() throws Exception {
        pool = new WidgetPool(new WidgetFactory(), builder -> {
            builder.min(size).max(size).configure(setting(option), "");
            if (sharedLimit) {
                builder.limit(SharedLimit.of(size));
            }
            if (idleTimeout) {
                // Room to shrink, so that upkeep has a reason to watch the items.
                builder.max(2 * size).idleTimeout(Duration.ofSeconds(1));
            }
        });
        facade = pool.facade();
        if (polluted) {
            Pollution.spread(Contender.POOLED);
        }
    }

    static Map<String, String> setting(String text) {
        int sign = text.indexOf('=');
        return sign < 0 ? Map.of() : Map.of(text.substring(0, sign), text.substring(sign + 1));
    }

    @TearDown
    public void close() {
        pool.close();
    }

    @Benchmark
    public int lease() {
        try (Lease<Widget> lease = pool.lease()) {
            return lease.get().number();
        }
    }

    @Benchmark
    public void run() {
        pool.run(widget -> {
            if (widget.number() == 0) {
                throw new IllegalStateException("Not a widget of this pool");
            }
        });
    }

    @Benchmark
    public int call() {
        return pool.call(Widget::number);
    }

    @Benchmark
    public int client() {
        try (WidgetClient client = pool.client()) {
            return client.number();
        }
    }

    @Benchmark
    public int callWithTimeout() {
        return pool.call(TIMEOUT, Widget::number);
    }

    @Benchmark
    public int clientWithTimeout() {
        try (WidgetClient client = pool.client(TIMEOUT)) {
            return client.number();
        }
    }

    @Benchmark
    public int facade() {
        return facade.number();
    }

    @Benchmark
    public int tryLease() {
        try (Lease<Widget> lease = pool.tryLease().orElseThrow()) {
            return lease.get().number();
        }
    }

    @Benchmark
    public void tryLeaseExhausted(Exhausted exhausted) {
        if (pool.tryLease().isPresent()) {
            throw new IllegalStateException("An item was free");
        }
    }

    @Benchmark
    public LeaseTimeoutException timeOut(Exhausted exhausted) {
        try (Lease<Widget> lease = pool.lease(Duration.ZERO)) {
            throw new IllegalStateException("An item was free: " + lease.get().number());
        } catch (LeaseTimeoutException expected) {
            return expected;
        }
    }

    @Benchmark
    public int callAsync() {
        return pool.callAsync(widget -> FINISHED).join();
    }

    @Benchmark
    public PoolStats stats() {
        return pool.stats();
    }

    /** Moves {@code max} up and down by one, which creates and destroys nothing. */
    @Benchmark
    public void resize() {
        extra ^= 1;
        pool.resize(size, size + extra);
    }

    /** Changes an option that has the pool look at every item. */
    @Benchmark
    public void reconfigure() {
        extra ^= 1;
        pool.reconfigure(Map.of("max-lifetime", extra == 0 ? "1h" : "2h"));
    }

    @Benchmark
    public List<LeaseInfo> leases(Exhausted exhausted) {
        return pool.leases();
    }

    @Benchmark
    public int onItem(Held held) {
        return held.item.number();
    }

    @Benchmark
    public int onClient(Held held) {
        return held.client.number();
    }

    /** An item and a client, both leased for the whole trial. */
    @State(Scope.Benchmark)
    public static class Held {
        private Lease<Widget> lease;
        private Widget item;
        private WidgetClient client;

        @Setup
        public void take(Api api) {
            lease = api.pool.lease();
            item = lease.get();
            client = api.pool.client();
        }

        @TearDown
        public void give() {
            client.close();
            lease.release();
        }
    }

    /** Holds every item for the whole trial. */
    @State(Scope.Benchmark)
    public static class Exhausted {
        private List<Lease<Widget>> leases;

        @Setup
        public void take(Api api) {
            leases = Stream.generate(api.pool::lease).limit(api.size).toList();
        }

        @TearDown
        public void give() {
            leases.forEach(Lease::release);
        }
    }
}
