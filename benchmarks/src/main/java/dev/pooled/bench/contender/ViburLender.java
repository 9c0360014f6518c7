package dev.pooled.bench.contender;

import dev.pooled.bench.item.Source;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.vibur.objectpool.ConcurrentPool;
import org.vibur.objectpool.PoolObjectFactory;
import org.vibur.objectpool.util.ConcurrentLinkedQueueCollection;

/** Vibur on a lock-free queue, with the faster, unfair semaphore. Its items are left to the garbage collector. */
final class ViburLender<T> implements Lender<T, T> {
    private static final long PATIENCE_NANOS = PATIENCE.toNanos();

    private final ConcurrentPool<T> pool;

    ViburLender(Source<T> source, Shape shape) {
        shape.requireNoCheck();
        pool = new ConcurrentPool<>(
                new ConcurrentLinkedQueueCollection<>(), new Factory<>(source), shape.size(), shape.size(), false);
    }

    @Override
    public T take() {
        return Objects.requireNonNull(pool.tryTake(PATIENCE_NANOS, TimeUnit.NANOSECONDS), "timed out");
    }

    @Override
    public T item(T item) {
        return item;
    }

    @Override
    public void give(T item) {
        pool.restore(item);
    }

    @Override
    public void close() {
        pool.terminate();
    }

    private record Factory<T>(Source<T> source) implements PoolObjectFactory<T> {
        @Override
        public T create() {
            try {
                return source.create();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }

        @Override
        public boolean readyToTake(T item) {
            return true;
        }

        @Override
        public boolean readyToRestore(T item) {
            return true;
        }

        @Override
        public void destroy(T item) {}
    }
}
