package dev.pooled.support;

import dev.pooled.ManagedPool;
import dev.pooled.PoolListener;
import dev.pooled.PoolOptions;
import dev.pooled.PoolStats;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** What generated pools with and without keys have in common. */
public abstract class GeneratedBase implements ManagedPool {
    private final Class<?> itemType;
    private final ManagedPool engine;

    GeneratedBase(Class<?> itemType, ManagedPool engine) {
        this.itemType = itemType;
        this.engine = engine;
    }

    /** Returns the item's erased class. */
    public final Class<?> itemType() {
        return itemType;
    }

    @Override
    public final void clear() {
        engine.clear();
    }

    @Override
    public final CompletableFuture<Void> clearAsync() {
        return engine.clearAsync();
    }

    @Override
    public final CompletableFuture<Void> whenOldItemsGone() {
        return engine.whenOldItemsGone();
    }

    @Override
    public final void resize(int min, int max) {
        engine.resize(min, max);
    }

    @Override
    public final String id() {
        return engine.id();
    }

    @Override
    public final PoolOptions options() {
        return engine.options();
    }

    @Override
    public final PoolStats stats() {
        return engine.stats();
    }

    @Override
    public final boolean isClosed() {
        return engine.isClosed();
    }

    @Override
    public final void addListener(PoolListener listener) {
        engine.addListener(listener);
    }

    @Override
    public final void removeListener(PoolListener listener) {
        engine.removeListener(listener);
    }

    @Override
    public final void close() {
        engine.close();
    }

    @Override
    public final void closeWithin(Duration timeout) {
        engine.closeWithin(timeout);
    }

    @Override
    public final CompletableFuture<Void> closeAsync() {
        return engine.closeAsync();
    }

    @Override
    public final String toString() {
        return engine.toString();
    }
}
