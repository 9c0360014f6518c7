package dev.pooled.commons;

import dev.pooled.KeyedPool;
import dev.pooled.KeyedPoolBuilder;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.commons.pool2.KeyedObjectPool;
import org.apache.commons.pool2.KeyedPooledObjectFactory;
import org.apache.commons.pool2.ObjectPool;
import org.apache.commons.pool2.PooledObjectFactory;

/** Runs Commons Pool's factories on Pooled, and presents pools to code that was written for Commons Pool. */
public final class CommonsPools {
    private CommonsPools() {}

    /**
     * Starts a pool whose items come from a factory of Commons Pool.
     *
     * <p>Before each lease, the factory activates and then validates the item, as under {@code testOnBorrow}. At release
     * it passivates it. If any of these fails, the item is destroyed. The {@code PooledObject} has the states, times and
     * count that Commons Pool would give it, but each check counts as a borrow, also one under {@code keepAlive}.
     *
     * <p>The builder has Pooled's defaults, except that {@code inlineReadyCheck} is on: an idle item is activated and
     * validated on the caller's thread, as in Commons Pool, so no timeout ends that. New items are made, checked and
     * destroyed on workers. {@code skipReadyCheckWithin} and {@code preparation} would lend an item that is not active,
     * so {@code build} refuses them.
     *
     * <p>An item whose hook overran its timeout, or that {@code maxLeaseTime} took back, is destroyed with
     * {@code DestroyMode.ABANDONED}.
     */
    public static <T> PoolBuilder<T> builder(PooledObjectFactory<T> factory) {
        return Pool.builder(new FactoryHooks.Plain<>(Objects.requireNonNull(factory, "factory")))
                .inlineReadyCheck(true);
    }

    /** Like {@link #builder(PooledObjectFactory)}, for a keyed pool. Each method of the factory gets the item's key. */
    public static <K, T> KeyedPoolBuilder<K, T> builder(KeyedPooledObjectFactory<K, T> factory) {
        return KeyedPool.builder(new FactoryHooks.Keyed<>(Objects.requireNonNull(factory, "factory")))
                .inlineReadyCheck(true);
    }

    /**
     * Presents any pool as an {@code ObjectPool}. An object must go back through the view that lent it.
     *
     * <ul>
     *   <li>{@code borrowObject} throws what Commons Pool would: {@link NoSuchElementException} after a timeout or a
     *       deadlock, beyond {@code maxWaiters} or for a new object that is not ready; the factory's own exception if
     *       it could not make one; {@link InterruptedException}; and {@link IllegalStateException} once the pool is
     *       closed.
     *   <li>{@code returnObject} and {@code invalidateObject} throw {@link IllegalStateException} for an object that is
     *       not borrowed just now. An invalidated object is destroyed in the background.
     *   <li>{@code addObject} does nothing in a full pool. Otherwise it borrows the idle objects and a new one, and
     *       returns them all. So add many with one {@code addObjects}.
     *   <li>{@code clear} also has borrowed objects destroyed when they return, and the pool refills to {@code min}.
     *   <li>{@code close} closes the pool. It waits for idle objects to be destroyed, but not for borrowers.
     * </ul>
     */
    public static <T> ObjectPool<T> asObjectPool(Pool<T> pool) {
        return new ObjectPoolView<>(Objects.requireNonNull(pool, "pool"));
    }

    /** Like {@link #asObjectPool}, for a keyed pool. Its {@code clear(key)} is {@link KeyedPool#remove}. */
    public static <K, T> KeyedObjectPool<K, T> asKeyedObjectPool(KeyedPool<K, T> pool) {
        return new KeyedObjectPoolView<>(Objects.requireNonNull(pool, "pool"));
    }
}
