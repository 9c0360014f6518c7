package dev.pooled.spring;

import dev.pooled.KeyedItemFactory;

/**
 * A keyed factory whose pool beans name their keys in messages and in the log. Other pools show nothing of a key, since
 * keys often hold credentials.
 *
 * @param <K> the key type
 * @param <T> the item type
 */
public interface KeyLabellingFactory<K, T> extends KeyedItemFactory<K, T> {
    /** Returns what to call the key. See {@link dev.pooled.KeyedPoolBuilder#keyLabel}. */
    String keyLabel(K key);
}
