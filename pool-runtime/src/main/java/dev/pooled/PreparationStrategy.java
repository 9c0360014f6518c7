package dev.pooled;

import dev.pooled.internal.NotReadyException;

/**
 * Makes sure that an item works before it is lent. Both methods run on the pool's workers, and together they are
 * interrupted after {@code preparationTimeout}. If either throws, the item is destroyed.
 *
 * @param <T> the item type
 */
@FunctionalInterface
public interface PreparationStrategy<T> {
    /** Says whether the item can be used as it is. Asked on every lease, for new items too. */
    boolean isReady(T item) throws Exception;

    /** Makes an item ready that is not. No second check follows. By default the item is replaced. */
    default void prepare(T item) throws Exception {
        throw new NotReadyException();
    }
}
