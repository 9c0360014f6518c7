package dev.pooled.bench.item;

import dev.pooled.ItemFactory;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import java.util.function.Consumer;

/** Makes the same items for every contender. */
public interface Source<T> extends ItemFactory<T> {
    /** The ready check, for the rows that ask for one. */
    boolean isReady(T item);

    /** Starts the pool that the processor generated for this factory. */
    Pool<T> generatedPool(Consumer<PoolBuilder<T>> customizer);
}
