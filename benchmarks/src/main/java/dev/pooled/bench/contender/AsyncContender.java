package dev.pooled.bench.contender;

import dev.pooled.Lease;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.bench.item.Widget;
import dev.pooled.bench.item.WidgetFactory;
import java.time.Duration;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;
import reactor.pool.InstrumentedPool;
import reactor.pool.PooledRef;

/** The non-blocking pools. */
public enum AsyncContender {
    POOLED,
    /** Completes a waiter's future on the releasing thread, as reactor-pool does. */
    POOLED_INLINE,
    REACTOR;

    /** Starts a pool and returns when it is full. */
    @SuppressWarnings("unchecked") // Workloads only ever pass back the handles that they got.
    public AsyncLender<Object> open(int size) {
        WidgetFactory factory = new WidgetFactory();
        Consumer<PoolBuilder<Widget>> sized = Shape.of(size).customizer(factory);
        AsyncLender<?> lender = switch (this) {
            case POOLED -> new Generated(factory.generatedPool(sized));
            case POOLED_INLINE ->
                new Generated(factory.generatedPool(sized.andThen(builder -> builder.asyncExecutor(Runnable::run))));
            case REACTOR -> new Reactor(factory, size);
        };
        return (AsyncLender<Object>) lender;
    }

    /** Starts a reactor-pool and returns when it is full. */
    public static InstrumentedPool<Widget> reactorPool(WidgetFactory factory, int size) {
        InstrumentedPool<Widget> pool = reactor.pool.PoolBuilder.from(Mono.fromCallable(factory::create))
                .sizeBetween(size, size)
                .buildPool();
        pool.warmup().block();
        return pool;
    }

    private record Generated(Pool<Widget> pool) implements AsyncLender<Lease<Widget>> {
        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // The workloads notice a grant that never comes.
        public void take(Consumer<Lease<Widget>> granted) {
            pool.leaseAsync().thenAccept(granted);
        }

        @Override
        public void takeAndCancel() {
            if (!pool.leaseAsync().cancel(false)) {
                throw new IllegalStateException("The request did not wait");
            }
        }

        @Override
        public void give(Lease<Widget> lease) {
            lease.release();
        }

        @Override
        public void close() {
            pool.close();
        }
    }

    private static final class Reactor implements AsyncLender<PooledRef<Widget>> {
        private final InstrumentedPool<Widget> pool;
        // A Mono can be subscribed to again and again, which saves reactor-pool an allocation.
        private final Mono<PooledRef<Widget>> acquire;

        Reactor(WidgetFactory factory, int size) {
            pool = reactorPool(factory, size);
            acquire = pool.acquire(Duration.ofSeconds(30));
        }

        @Override
        public void take(Consumer<PooledRef<Widget>> granted) {
            acquire.subscribe(granted);
        }

        @Override
        public void takeAndCancel() {
            acquire.subscribe().dispose();
        }

        @Override
        public void give(PooledRef<Widget> ref) {
            ref.release().subscribe();
        }

        @Override
        public void close() {
            pool.dispose();
        }
    }
}
