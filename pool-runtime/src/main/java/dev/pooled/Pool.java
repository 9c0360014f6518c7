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
 * <h2>Threads</h2>
 *
 * <p>Hooks and the callbacks of futures run on shared workers, named {@code pooled-<id>-worker} after the pool that
 * they serve. A worker has the context class loader and the security context of whoever built that pool. An interrupt
 * reaches only the hook that overran. From JDK 24, a {@code create} that starts during an outage runs on a virtual
 * thread, where an interrupt ends a socket read. A child process that it starts with a parent-death signal is then tied
 * to a carrier thread, which the JDK may end.
 *
 * <p>A pool normally uses at most 64 workers for each of these: checks, {@code destroy}, {@code reset}, {@code abort},
 * the callbacks of granted futures, and those of failed ones. These may hang, or wait for each other, so the number
 * doubles whenever none has ended for half a second and others are held back. Creations are bounded by
 * {@code maxConcurrentCreates}, and in a keyed pool by 256 more over all keys. A hook stops counting once it has
 * overrun, or in an open pool once it is slow. Only {@code max} bounds those.
 *
 * <h2>Outages</h2>
 *
 * <p>After a creation has failed, {@code clear()} gets one prompt try a second. After 2 s without a reason to try, the
 * failure no longer holds anybody back. The first failed check or work of a run is logged as a warning.
 *
 * <p>A check counts as slow after 1 s, or half of {@code preparationTimeout} if that is less. A creation does after 1.5
 * s, or half of {@code leaseTimeout} if that is less. Both limits rise to 1.5 times what the last success took. While
 * callers wait on slow hooks, the pool tries one more item for all of them. If that is quick, the slow hooks are stuck.
 * If two checks are stuck, the pool replaces every item that has passed no check since.
 *
 * <p>The pool also tries one more item once checks that fail have cost a caller 0.1 s.
 *
 * <p>An item whose lease or release is cut short by an error of the JVM is replaced, with a warning. While no thread
 * can be started, a future that would have to wait fails at once.
 *
 * <h2>{@code autoSize}</h2>
 *
 * <p>The pool chooses a size when callers keep queueing for more than new items to be made. It also does when more than
 * 8 keep it busy without a pause, or on a machine that has no processor to spare. It first cuts the size, to 8 or less,
 * until the rate of leases falls, and does so again whenever the rate changes much. It then tries sizes a little below
 * and above its own, for half a second in every one and a half. It grows while a tenth more items bring about 0.7% more
 * leases, and otherwise shrinks.
 *
 * <p>If no lease ends for a quarter of a second, and for twice as long as leases have lasted, the size doubles. When
 * callers stop queueing, the size rises until only {@code max} applies. If the load returns, so does the size.
 *
 * <h2>Nested leases</h2>
 *
 * <p>A thread that holds an item is served first, and the pool then keeps a reserve for such threads. A deadlock fails
 * one caller with a {@link LeaseDeadlockException}.
 *
 * <ul>
 *   <li>The reserve goes after a stall of 0.25 s, or a minute without nesting. Once several threads have nested, those
 *       times are 2 s and 8 minutes. After a deadlock, they are 15 s and an hour.
 *   <li>A caller who is half way to their timeout may use the reserve, unless several threads are nesting just then.
 *   <li>If only one thread has nested, the reserve goes once twice as many callers as there are items have queued and
 *       been served without nesting.
 *   <li>A lease no longer counts as its taker's once another thread has used or released it, or once its taker has
 *       five. Where the holders seem to lease in a loop, as producers do, a deadlock is not certain, and the one caller
 *       fails at seven eighths of their timeout.
 *   <li>Under a shared limit, the reserve comes out of the pool's share. Other pools get it once it has lain unused,
 *       after a second at most.
 *   <li>Nesting across keys is first seen when the inner lease has to wait or create. A keyed pool's reserve is an
 *       empty place until it is first used, so a server's own cap, or another pool under the same limit, can take it
 *       away.
 *   <li>With more than 1,024 items, a thread is known to hold only the one that it leased last.
 * </ul>
 *
 * <h2>Memory</h2>
 *
 * <p>A pool keeps some memory for each item of its largest size so far, and {@code stats()} reads it all. A pool that
 * is dropped unclosed is collected, unless it holds places of a shared limit.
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
     *
     * <p>A negative timeout is an {@code IllegalArgumentException}.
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
     * {@link CompletionStage}, the item is held until that ends. A {@link CompletableFuture} is returned as a stand-in,
     * which can be completed without ending the lease. A subclass of it, or another stage, is returned as it is: completing
     * that yourself, as with {@code completeOnTimeout}, releases the item, so do it to a {@code copy()}.
     */
    <R extends @Nullable Object, X extends Exception> R call(ItemFunction<T, R, X> work) throws X;

    /**
     * Like {@link #call(ItemFunction)}, but waits for the item as {@link #lease(Duration)} does. The timeout does not
     * bound the work.
     */
    <R extends @Nullable Object, X extends Exception> R call(Duration timeout, ItemFunction<T, R, X> work) throws X;

    /** Like {@link #call}, for work without a result. */
    <X extends Exception> void run(ItemConsumer<T, X> work) throws X;

    /** Like {@link #call(Duration, ItemFunction)}, for work without a result. */
    <X extends Exception> void run(Duration timeout, ItemConsumer<T, X> work) throws X;

    /**
     * Like {@link #call}, without blocking. The item is held until the work's stage ends, and released before the
     * returned future completes. Cancelling that future stops the wait for an item; work that has begun runs on.
     */
    <R extends @Nullable Object> CompletableFuture<R> callAsync(Function<? super T, ? extends CompletionStage<R>> work);

    /** Like {@link #callAsync(Function)}, but waits this long for the item. The timeout does not bound the work. */
    <R extends @Nullable Object> CompletableFuture<R> callAsync(
            Duration timeout, Function<? super T, ? extends CompletionStage<R>> work);
}
