package dev.pooled;

import dev.pooled.internal.Stages;
import java.util.concurrent.CompletionStage;

/**
 * What an async factory does besides making items. Implement {@link AsyncItemFactory} or {@link AsyncKeyedItemFactory},
 * which add that.
 *
 * @param <T> the item type
 */
public interface AsyncItemHooks<T> extends ItemHooks<T> {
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
}
