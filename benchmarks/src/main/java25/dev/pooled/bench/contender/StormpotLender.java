package dev.pooled.bench.contender;

import dev.pooled.bench.item.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import stormpot.Allocator;
import stormpot.Expiration;
import stormpot.Pool;
import stormpot.PoolBuilder;
import stormpot.PoolTap;
import stormpot.Pooled;
import stormpot.Slot;
import stormpot.Timeout;

/** Stormpot at its defaults, or tuned: no expiry, and slots padded against false sharing. */
final class StormpotLender<T> implements Lender<T, Pooled<T>> {
    private static final Timeout TIMEOUT = new Timeout(PATIENCE);

    private final Pool<Pooled<T>> pool;
    private final PoolTap<Pooled<T>> tap;

    StormpotLender(Source<T> source, Shape shape, boolean tuned) throws InterruptedException {
        shape.requireNoCheck();
        PoolBuilder<Pooled<T>> builder =
                Pool.from(new SourceAllocator<>(source)).setSize(shape.size());
        if (tuned) {
            builder.setExpiration(Expiration.never())
                    .setBackgroundExpirationEnabled(false)
                    .setOptimizeForReducedMemoryUsage(false);
        }
        pool = builder.build();
        tap = shape.virtualThreads() ? pool.getVirtualThreadSafeTap() : pool;
        // It fills in the background. Holding every item once proves that it is full.
        List<Pooled<T>> all = new ArrayList<>();
        while (all.size() < shape.size()) {
            all.add(take());
        }
        all.forEach(Pooled::release);
    }

    @Override
    public Pooled<T> take() throws InterruptedException {
        return Objects.requireNonNull(tap.claim(TIMEOUT), "timed out");
    }

    @Override
    public T item(Pooled<T> pooled) {
        return pooled.getObject();
    }

    @Override
    public void give(Pooled<T> pooled) {
        pooled.release();
    }

    @Override
    public void close() throws InterruptedException {
        pool.shutdown().await(TIMEOUT);
    }

    private record SourceAllocator<T>(Source<T> source) implements Allocator<Pooled<T>> {
        @Override
        public Pooled<T> allocate(Slot slot) throws Exception {
            return new Pooled<>(slot, source.create());
        }

        @Override
        public void deallocate(Pooled<T> pooled) throws Exception {
            source.destroy(pooled.getObject());
        }
    }
}
