package dev.pooled;

import dev.pooled.internal.ItemCloser;

/**
 * Makes, resets and destroys a pool's items. A factory that also implements {@link PreparationStrategy} is used as one.
 *
 * <p>Methods are called from several threads at once, but never two at once for the same item.
 *
 * @param <T> the item type
 */
@FunctionalInterface
public interface ItemFactory<T> {
    /**
     * Makes a new item, on one of the pool's workers. It is interrupted after {@code creationTimeout}. Returning null,
     * or an object that is already in the pool, is a creation failure.
     */
    T create() throws Exception;

    /**
     * Cleans an item for its next holder, on the releasing thread and with no timeout. If it throws, the item is
     * destroyed. It is skipped for an item that was invalidated, or retired by failed work.
     */
    default void reset(T item) throws Exception {}

    /**
     * Disposes of an item, exactly once, on one of the pool's workers. It is interrupted after {@code creationTimeout},
     * and what it throws is logged.
     *
     * <p>By default it calls the item's public {@code close()}, whether or not that is {@link AutoCloseable}'s, or else
     * its {@code closeAsync()}. It waits for a future, stage or publisher that the call returns. An
     * {@code ExecutorService} is shut down and awaited.
     */
    default void destroy(T item) throws Exception {
        ItemCloser.close(item);
    }

    /**
     * Says whether an item may be lent again after work on it failed. By default it may not, since it may be dead or
     * hold half a message.
     */
    default boolean isReusableAfter(Throwable failure) {
        return false;
    }
}
