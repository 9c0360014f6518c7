package dev.pooled.engine;

import dev.pooled.PoolException;
import dev.pooled.engine.core.Grant;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The wait behind {@code callAsync}. */
final class CallWaiter<T, R extends @Nullable Object> extends FutureWaiter<T> {
    final AsyncCall<T, R> call;

    private final CallResult<R> result = new CallResult<>(this);

    CallWaiter(long since, long timeout, Releaser<T> releaser, Function<? super T, ? extends CompletionStage<R>> work) {
        super(since, timeout, releaser);
        this.call = new AsyncCall<>(work, result);
    }

    @Override
    Runnable onGrant(Grant<T> granted) {
        SlotLease<T> lease = new SlotLease<>(releaser, granted.place, granted.turn, granted.item);
        return () -> call.beginOnce(lease);
    }

    @Override
    void onFailure(PoolException failure) {
        result.completeExceptionally(failure);
    }

    @Override
    boolean isServed() {
        return call.hasBegun() || result.isDone();
    }
}
