package dev.pooled;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Lends items to one holder at a time. Every method is safe to call from any thread.
 *
 * <p>A lease takes an idle item, else creates one below {@code max}, else waits its turn. A lease that fails throws a
 * {@link PoolException}, or fails its future with one.
 *
 * @param <T> the item type
 */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public interface Pool<T> extends ManagedPool {
    /** Starts a pool without the annotation processor. */
    static <T> PoolBuilder<T> builder(ItemFactory<T> factory) {
        return new PoolBuilder<>(factory, "");
    }

    /** Leases an item within {@code leaseTimeout}. */
    Lease<T> lease();

    /**
     * Leases an item within the given time, whatever the factory does meanwhile. A timeout of zero succeeds only if an
     * item can be lent without creating one or checking one on a worker.
     */
    Lease<T> lease(Duration timeout);

    /**
     * Leases an item within {@code leaseTimeout}, without blocking. The request is given up when nothing wants its lease
     * any more: when the future, or every stage derived from it, is cancelled, times out, or is waited for in vain with
     * {@code get}. A lease that is dropped before its first use goes back once the garbage collector has found it.
     * {@link #callAsync} needs no release, so prefer that.
     */
    CompletableFuture<Lease<T>> leaseAsync();

    /** Like {@link #leaseAsync()}, within the given time. */
    CompletableFuture<Lease<T>> leaseAsync(Duration timeout);

    /**
     * Like {@link #lease()}, but empty where that would have to wait for another holder. It does wait for an item to be
     * created or checked.
     */
    Optional<Lease<T>> tryLease();

    /**
     * Leases an item for the work and returns its result. If the work throws, the exception passes through unchanged
     * and the item is destroyed, unless {@link ItemFactory#isReusableAfter} says otherwise. If the result is a
     * {@link CompletionStage}, the item is held until that ends.
     */
    <R extends @Nullable Object, X extends Exception> R call(ItemFunction<T, R, X> work) throws X;

    /** Like {@link #call}, for work without a result. */
    <X extends Exception> void run(ItemConsumer<T, X> work) throws X;

    /**
     * Like {@link #call}, without blocking. The item is held until the work's stage ends, and released before the
     * returned future completes. Cancelling that future stops the wait for an item; work that has begun runs on.
     */
    <R extends @Nullable Object> CompletableFuture<R> callAsync(Function<? super T, ? extends CompletionStage<R>> work);
}
