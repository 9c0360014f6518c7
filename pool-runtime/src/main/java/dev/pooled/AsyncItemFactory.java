package dev.pooled;

import dev.pooled.internal.Stages;
import java.util.concurrent.CompletionStage;

/**
 * A factory whose methods return stages, so that no thread waits for them. They are called on the pool's workers, and
 * have the timeouts of their blocking forms. A stage that overruns is not cancelled: it keeps its place under
 * {@code max} until it ends, which {@link #abort} can hasten, and an item that it yields late is destroyed.
 *
 * <p>Where you override only the blocking form of {@code reset} or {@code destroy}, the pool uses that.
 *
 * @param <T> the item type
 */
@FunctionalInterface
public interface AsyncItemFactory<T> extends ItemFactory<T> {
    /** Begins to make a new item. */
    CompletionStage<T> createAsync();

    /**
     * Begins to clean an item for its next holder. A release does not wait for this, and the item is not lent until it
     * has ended. If it fails, or takes longer than {@code preparationTimeout}, the item is destroyed.
     */
    default CompletionStage<?> resetAsync(T item) {
        return Stages.of(() -> reset(item));
    }

    /** Begins to dispose of an item, exactly once. */
    default CompletionStage<?> destroyAsync(T item) {
        return Stages.of(() -> destroy(item));
    }

    /** Waits for {@link #createAsync}. The pool does not call this. */
    @Override
    @SuppressWarnings("FunctionalInterfaceMethodChanged") // It is the same work, waited for.
    default T create() throws Exception {
        return Stages.await(createAsync());
    }
}
