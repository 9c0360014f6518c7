package dev.pooled;

import dev.pooled.internal.Stages;
import java.util.concurrent.CompletionStage;

/**
 * A keyed factory whose methods return stages. They are called and timed as {@link AsyncItemFactory} describes.
 *
 * @param <K> the key type
 * @param <T> the item type
 */
@FunctionalInterface
public interface AsyncKeyedItemFactory<K, T> extends KeyedItemFactory<K, T>, AsyncItemHooks<T> {
    /** Begins to make a new item for this key. */
    CompletionStage<T> createAsync(K key);

    /** Waits for {@link #createAsync}. The pool does not call this. */
    @Override
    @SuppressWarnings("FunctionalInterfaceMethodChanged") // It is the same work, waited for.
    default T create(K key) throws Exception {
        return Stages.await(createAsync(key));
    }
}
