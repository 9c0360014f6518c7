package dev.pooled.bench.workload;

import dev.pooled.AsyncPreparationStrategy;
import dev.pooled.Pool;
import dev.pooled.bench.contender.AsyncContender;
import dev.pooled.bench.contender.Shape;
import dev.pooled.bench.item.Widget;
import dev.pooled.bench.item.WidgetFactory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import reactor.core.publisher.Mono;
import reactor.pool.InstrumentedPool;
import reactor.pool.PooledRef;

/** One lease after another, each with an async ready check whose answer is there already, and a timeout of 30 s. */
@State(Scope.Benchmark)
public class AsyncCheck {
    @Param("false")
    public boolean inline;

    private Pool<Widget> pool;
    private InstrumentedPool<Widget> reactorPool;
    private Mono<PooledRef<Widget>> checkedAcquire;
    private volatile boolean released;

    @Setup
    public void open() {
        WidgetFactory factory = new WidgetFactory();
        AsyncPreparationStrategy<Widget> check = widget -> CompletableFuture.completedFuture(factory.isReady(widget));
        pool = factory.generatedPool(Shape.of(8)
                .customizer(factory)
                .andThen(builder -> builder.preparation(check).inlineReadyCheck(inline)));
        // reactor-pool has no async check of its own, so its users chain one to the acquire.
        reactorPool = AsyncContender.reactorPool(factory, 8);
        checkedAcquire = reactorPool
                .acquire(Duration.ofSeconds(30))
                .flatMap(ref -> Mono.just(factory.isReady(ref.poolable()))
                        .flatMap(ready ->
                                ready ? Mono.just(ref) : ref.invalidate().then(checkedAcquire)));
    }

    @TearDown
    public void close() {
        pool.close();
        reactorPool.dispose();
    }

    @Benchmark
    public void pooled() {
        var unused = pool.leaseAsync().thenAccept(lease -> {
            lease.release();
            released = true;
        });
        awaitRelease();
    }

    @Benchmark
    public void reactorPool() {
        checkedAcquire.subscribe(ref -> {
            ref.release().subscribe();
            released = true;
        });
        awaitRelease();
    }

    /** Spins, since an async caller has no thread that would need waking. */
    private void awaitRelease() {
        while (!released) {
            Thread.onSpinWait();
        }
        released = false;
    }
}
