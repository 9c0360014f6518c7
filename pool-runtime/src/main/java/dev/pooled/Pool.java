package dev.pooled;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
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
public interface Pool<T> extends AutoCloseable {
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

    /**
     * Retires every item that exists: idle ones now, the others when they come back. It never waits for holders, and
     * returns when the idle ones are destroyed and the pool is back at {@code min}.
     *
     * @throws PoolException with the first creation failure, or after {@code leaseTimeout}; refilling goes on
     */
    void clear();

    /** Like {@link #clear}, without blocking. */
    CompletableFuture<Void> clearAsync();

    /**
     * Returns a future that completes when every item that a {@link #clear} has retired so far is destroyed, the leased
     * ones too. From then on, old credentials are no longer in use.
     */
    default CompletableFuture<Void> whenOldItemsGone() {
        return CompletableFuture.failedFuture(new UnsupportedOperationException("whenOldItemsGone"));
    }

    /** Changes the bounds, without waiting for items. Growing serves waiters at once. Shrinking never disturbs a holder. */
    void resize(int min, int max);

    /** Returns the name that messages, metrics and configuration keys use, such as {@code ReadPool.MailTransport}. */
    String id();

    /** Returns the options in force, including the latest {@link #resize}. */
    PoolOptions options();

    /** Takes a snapshot, in time proportional to the number of items. */
    PoolStats stats();

    /** Says whether {@link #close} or {@link #closeAsync} has been called. */
    boolean isClosed();

    /** Sends this pool's events to the listener from now on. */
    void addListener(PoolListener listener);

    /** Undoes one {@link #addListener}. An unknown listener is ignored. */
    void removeListener(PoolListener listener);

    /**
     * Fails all waiters, lets holders finish, and destroys every item. It returns by {@code closeTimeout}; items
     * released later are still destroyed. An interrupt ends the wait for holders, but not the wait for {@code destroy}.
     */
    @Override
    void close();

    /** Like {@link #close}, but returns by this timeout instead of {@code closeTimeout}. */
    default void closeWithin(Duration timeout) {
        CountDownLatch closed = new CountDownLatch(1);
        var unused = closeAsync().whenComplete((nothing, failure) -> closed.countDown());
        try {
            boolean unusedInTime = closed.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Like {@link #close}, without blocking. The future completes when the last item is destroyed. */
    CompletableFuture<Void> closeAsync();
}
