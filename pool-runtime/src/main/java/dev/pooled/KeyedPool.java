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
 * <p>The pool logs a warning when many keys come and seem never to be equal. A key whose creations were failing is
 * forgotten after about 2 s. {@code min} is filled only from free places, and lapses when a key has no item left.
 *
 * <h2>Who gets a place</h2>
 *
 * <ul>
 *   <li>A free place goes to the waiting key with the fewest items. A key whose items have served nobody for 250 ms
 *       counts as having none.
 *   <li>The longest idle item is destroyed with the reason {@code EVICTED}. That order is approximate across threads.
 *       A waiting key notices a newly idle item within 25 ms.
 *   <li>If that item's key had to wait for a place in the last 100 ms, the item goes only to a key with none, or with
 *       at least two fewer. So two busy keys do not keep taking each other's items.
 *   <li>Once a key has waited 50 ms, a key with at least two more items gives one up on release.
 *   <li>Once a key without items has waited 100 ms, another gives up its only item on release, if it has had it for
 *       100 ms.
 *   <li>A busy key's last item goes only to a key that has none.
 *   <li>Once hooks that have not answered take three quarters of the places, rounded down, a key starts a creation only
 *       if it has none under way. Every unfinished creation counts, so a cold pool with one busy key makes its last
 *       quarter in a second round. A key whose checks go unanswered is held to that as soon as it has a quarter.
 *   <li>If the hooks of several keys hang, no key then loses its last item, unless that has been unused for a minute. A
 *       key without any item waits for a free place meanwhile.
 *   <li>If destroying an idle item takes over a second, the pool tries another every 50 ms until a place is free.
 * </ul>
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

    /** Like {@link Pool#call(Duration, ItemFunction)}, with an item of this key. */
    <R extends @Nullable Object, X extends Exception> R call(K key, Duration timeout, ItemFunction<T, R, X> work)
            throws X;

    /** Like {@link Pool#run}, with an item of this key. */
    <X extends Exception> void run(K key, ItemConsumer<T, X> work) throws X;

    /** Like {@link Pool#run(Duration, ItemConsumer)}, with an item of this key. */
    <X extends Exception> void run(K key, Duration timeout, ItemConsumer<T, X> work) throws X;

    /** Like {@link Pool#callAsync}, with an item of this key. */
    <R extends @Nullable Object> CompletableFuture<R> callAsync(
            K key, Function<? super T, ? extends CompletionStage<R>> work);

    /** Like {@link Pool#callAsync(Duration, Function)}, with an item of this key. */
    <R extends @Nullable Object> CompletableFuture<R> callAsync(
            K key, Duration timeout, Function<? super T, ? extends CompletionStage<R>> work);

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

    /**
     * Like {@link #clear(Object)}, but makes no items in their place, whatever {@code min} says. The pool forgets the
     * key once its leased items are back and destroyed. While its creations fail, that takes a few seconds more, so that
     * the pauses between attempts still hold. Callers who wait for the key are still served, and they or a later lease
     * put it in use again.
     */
    void remove(K key);

    /** Like {@link #remove}, without blocking. */
    CompletableFuture<Void> removeAsync(K key);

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
