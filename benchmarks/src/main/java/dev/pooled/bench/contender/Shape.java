package dev.pooled.bench.contender;

import dev.pooled.PoolBuilder;
import dev.pooled.bench.item.Source;
import java.util.function.Consumer;

/**
 * What a workload asks of a pool.
 *
 * @param size the number of items, all made before timing starts
 * @param check whether each lease runs the ready check
 * @param virtualThreads whether the callers are virtual threads
 */
public record Shape(int size, Check check, boolean virtualThreads) {
    public static Shape of(int size) {
        return new Shape(size, Check.NONE, false);
    }

    /** Sets what this shape asks for and leaves every other option at its default. */
    public <T> Consumer<PoolBuilder<T>> customizer(Source<T> source) {
        return builder -> {
            builder.min(size).max(size);
            if (check != Check.NONE) {
                builder.preparation(source::isReady).inlineReadyCheck(check == Check.INLINE);
            }
        };
    }

    void requireNoCheck() {
        if (check != Check.NONE) {
            throw new IllegalArgumentException("Ready checks are set up for Pooled and Commons Pool only");
        }
    }
}
