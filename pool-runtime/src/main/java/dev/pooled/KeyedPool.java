package dev.pooled;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A pool with separate items for each key, such as a tenant or a host, under one {@code max}. Every guarantee of a
 * {@link Pool} holds for each key.
 *
 * <p>When {@code max} is reached, a key that needs an item takes the place of the longest idle one. If none is idle, busy
 * keys give way as their items come back. A key with no items and no waiters is forgotten.
 *
 * <p>Keys are compared by {@code equals}, and must not change. A null key is a {@link NullPointerException}.
 *
 * @param <K> the key type
 * @param <T> the item type
 */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public interface KeyedPool<K, T> extends ManagedPool {
    /** Starts a keyed pool without the annotation processor. */
    static <K, T> KeyedPoolBuilder<K, T> builder(KeyedItemFactory<K, T> factory) {
        return new KeyedPoolBuilder<>(factory, "");
    }

    /** Like {@link Pool#lease()}, for an item of this key. */
    Lease<T> lease(K key);

    /** Like {@link Pool#lease(Duration)}. The timeout also covers the wait for another key to give up a place. */
    Lease<T> lease(K key, Duration timeout);

    /** Like {@link Pool#leaseAsync()}, for an item of this key. */
    CompletableFuture<Lease<T>> leaseAsync(K key);

    /** Like {@link Pool#leaseAsync(Duration)}, for an item of this key. */
    CompletableFuture<Lease<T>> leaseAsync(K key, Duration timeout);

    /** Like {@link Pool#tryLease}. It also waits for an idle item of another key to make room. */
    Optional<Lease<T>> tryLease(K key);

    /** Like {@link Pool#call}, with an item of this key. */
    <R extends @Nullable Object, X extends Exception> R call(K key, ItemFunction<T, R, X> work) throws X;

    /** Like {@link Pool#run}, with an item of this key. */
    <X extends Exception> void run(K key, ItemConsumer<T, X> work) throws X;

    /** Like {@link Pool#callAsync}, with an item of this key. */
    <R extends @Nullable Object> CompletableFuture<R> callAsync(
            K key, Function<? super T, ? extends CompletionStage<R>> work);

    /**
     * Makes this key's {@code min} items ahead of its first lease, as far as there are free places, and waits for them.
     *
     * @throws PoolException if one of them cannot be made
     */
    void fill(K key);

    /** Like {@link #clear()}, for this key alone. */
    void clear(K key);

    /** Like {@link #clear(Object)}, without blocking. */
    CompletableFuture<Void> clearAsync(K key);

    /** Like {@link #resize(int, int)}, and changes {@code maxPerKey} too. */
    void resize(int min, int max, int maxPerKey);

    /**
     * Takes a snapshot over all keys. Its totals include the keys that have been forgotten, and its creation failure is
     * that of any one key.
     */
    @Override
    PoolStats stats();

    /** Takes a snapshot of one key. Its totals start again when the key is forgotten, and asking does not add it. */
    PoolStats stats(K key);

    /** Takes a snapshot of the keys that have items or waiters, or whose creations have just failed. */
    Set<K> keys();
}
