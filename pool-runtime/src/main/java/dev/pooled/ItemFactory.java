package dev.pooled;

/**
 * Makes, resets and destroys a pool's items. A factory that also implements {@link PreparationStrategy} is used as one.
 *
 * <p>Methods are called from several threads at once, but never two at once for the same item, {@link #abort} aside.
 *
 * @param <T> the item type
 */
@FunctionalInterface
public interface ItemFactory<T> extends ItemHooks<T> {
    /**
     * Makes a new item, on one of the pool's workers. It is interrupted after {@code creationTimeout}. Returning null,
     * or an object that is already in the pool, is a creation failure.
     */
    T create() throws Exception;
}
