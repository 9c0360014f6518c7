package dev.pooled;

/**
 * Work on an item that has no result.
 *
 * @param <T> the item type
 * @param <X> what the work may throw
 */
@FunctionalInterface
public interface ItemConsumer<T, X extends Exception> {
    /** Does the work. The item must not be used after this returns. */
    void accept(T item) throws X;
}
