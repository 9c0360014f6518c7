package dev.pooled;

/**
 * Makes, resets and destroys the items of a {@link KeyedPool}. A factory that also implements
 * {@link PreparationStrategy} is used as one. An item whose other hooks need its key should hold it.
 *
 * @param <K> the key type
 * @param <T> the item type
 */
@FunctionalInterface
public interface KeyedItemFactory<K, T> extends ItemHooks<T> {
    /** Makes a new item for this key, as {@link ItemFactory#create} does. */
    T create(K key) throws Exception;
}
