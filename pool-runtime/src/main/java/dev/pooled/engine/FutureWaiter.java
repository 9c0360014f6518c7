package dev.pooled.engine;

import dev.pooled.PoolException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A waiting future. Running it completes the future with the outcome.
 *
 * <p>The pool and the user race to complete it, and one compare-and-set on the verdict decides. If the user wins, the
 * waiter leaves the queue or its item goes back. If the pool wins, the user's own call carries out the pool's verdict,
 * so a {@code cancel} that returns false leaves a finished future.
 */
final class FutureWaiter<T, R> extends Waiter<T> implements Runnable {
    private static final VarHandle VERDICT = Handles.of(MethodHandles.lookup(), "verdict", Runnable.class);

    @SuppressWarnings("UnnecessaryLambda") // A verdict that leaves nothing to carry out.
    private static final Runnable ABANDONED = () -> {};

    private final LeaseFuture<R> future = new LeaseFuture<>(this);
    private final Function<? super SlotLease<T>, R> dress;
    private volatile @Nullable Runnable verdict;

    /** The granted lease. Made under the lock, because the slot may move on as soon as the user abandons it. */
    @Nullable
    SlotLease<T> lease;

    private FutureWaiter(PoolEngine<T> pool, long since, long timeout, Function<? super SlotLease<T>, R> dress) {
        super(pool, since, Time.after(since, timeout));
        this.dress = dress;
    }

    /** Queues a caller; {@code unready} is as in {@link ThreadWaiter#await}. */
    static <T, R> CompletableFuture<R> enqueue(
            PoolEngine<T> pool, long timeout, Function<? super SlotLease<T>, R> dress, @Nullable Slot<T> unready) {
        FutureWaiter<T, R> waiter = new FutureWaiter<>(pool, pool.time.now(), timeout, dress);
        if (!pool.dispatcher.join(waiter, unready)) {
            waiter.run();
        }
        return waiter.future;
    }

    @Override
    boolean waitsForHolders() {
        return true;
    }

    boolean isDecided() {
        return verdict != null;
    }

    @Override
    void perform(boolean mayUseExecutor) {
        pool.deliveries.deliver(this, mayUseExecutor);
    }

    @Override
    public void run() {
        Refusal refused = refusal;
        if (refused == null) {
            succeed(Objects.requireNonNull(lease));
        } else if (!isDecided()) {
            fail(refused.toException());
        }
    }

    private void succeed(SlotLease<T> granted) {
        R value = dress.apply(granted);
        if (decide(() -> future.succeed(value))) {
            pool.slots.undelivered.decrementAndGet();
            pool.events.leaseGranted(since);
            if (!future.succeed(value)) {
                granted.release();
            }
        }
    }

    private void fail(PoolException failure) {
        if (decide(() -> future.fail(failure))) {
            future.fail(pool.events.leaseFailed(failure));
        }
    }

    private boolean decide(Runnable outcome) {
        return VERDICT.compareAndSet(this, (Runnable) null, outcome);
    }

    /** Called before the user completes the future themselves. */
    void abandon() {
        if (decide(ABANDONED)) {
            pool.dispatcher.abandon(this);
        } else {
            Objects.requireNonNull(verdict).run();
        }
    }
}
