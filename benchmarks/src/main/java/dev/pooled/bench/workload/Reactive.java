package dev.pooled.bench.workload;

import dev.pooled.Pool;
import dev.pooled.bench.contender.AsyncContender;
import dev.pooled.bench.contender.Shape;
import dev.pooled.bench.item.Widget;
import dev.pooled.bench.item.WidgetFactory;
import dev.pooled.kotlin.PoolsKt;
import dev.pooled.reactor.ReactorPools;
import kotlin.coroutines.Continuation;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.JobKt;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.pool.InstrumentedPool;

/** Work that ends at once, on one of eight idle items. Each call assembles its publisher anew, as a request would. */
@State(Scope.Benchmark)
public class Reactive {
    private final Sum sum = new Sum();
    private final Coroutine coroutine = new Coroutine(JobKt.Job(null));

    private Pool<Widget> pool;
    private InstrumentedPool<Widget> reactorPool;

    @Setup
    public void open() {
        WidgetFactory factory = new WidgetFactory();
        pool = factory.generatedPool(Shape.of(8).customizer(factory));
        reactorPool = AsyncContender.reactorPool(factory, 8);
    }

    @TearDown
    public void close() {
        pool.close();
        reactorPool.dispose();
    }

    /** Not a bare {@code Mono.just}, which an operator can unwrap without subscribing. */
    private static Mono<Integer> work(Widget widget) {
        return Mono.just(widget).map(Widget::number);
    }

    @Benchmark
    public void withItem() {
        sum.drain(ReactorPools.withItem(pool, Reactive::work));
    }

    @Benchmark
    public void withItemMany() {
        sum.drain(ReactorPools.withItemMany(pool, Reactive::work));
    }

    @Benchmark
    public void withPoolable() {
        sum.drain(reactorPool.withPoolable(Reactive::work));
    }

    /** Calls the suspend function as Kotlin's compiler does. The cast fails if it suspends. */
    @Benchmark
    public @Nullable Integer suspending() {
        return (Integer) PoolsKt.<Widget, Integer>withItem(pool, (scope, widget, caller) -> widget.number(), coroutine);
    }

    private record Coroutine(CoroutineContext getContext) implements Continuation<Integer> {
        @Override
        public void resumeWith(Object result) {
            throw new IllegalStateException("The work suspended");
        }
    }

    private static final class Sum implements CoreSubscriber<Integer> {
        private long total;
        private long completions;

        void drain(Publisher<Integer> numbers) {
            long expected = completions + 1;
            numbers.subscribe(this);
            if (completions != expected || total != expected) {
                throw new IllegalStateException("The work did not complete at once with its value");
            }
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(Integer number) {
            total += number;
        }

        @Override
        public void onError(Throwable failure) {
            throw new IllegalStateException(failure);
        }

        @Override
        public void onComplete() {
            completions++;
        }
    }
}
