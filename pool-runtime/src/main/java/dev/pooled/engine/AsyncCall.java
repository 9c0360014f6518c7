package dev.pooled.engine;

import dev.pooled.engine.slot.Damage;
import dev.pooled.internal.Handles;
import dev.pooled.internal.Stages;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One {@code callAsync}: it runs the work when the lease arrives, and holds the item until the work's stage ends.
 *
 * <p>It is that stage's callback itself, with a signature that needs no bridge method, so that nothing can overflow the
 * stack between the stage and the handler that {@link Damage} describes.
 */
final class AsyncCall<T, R extends @Nullable Object> extends Hold
        implements BiFunction<@Nullable Object, @Nullable Object, Object> {
    private static final VarHandle LEASE = Handles.of(MethodHandles.lookup(), "lease", SlotLease.class);

    final CompletableFuture<R> result;

    private final Function<? super T, ? extends CompletionStage<R>> work;
    private volatile @Nullable SlotLease<T> lease;

    AsyncCall(Function<? super T, ? extends CompletionStage<R>> work, CompletableFuture<R> result) {
        this.work = work;
        this.result = result;
    }

    boolean hasBegun() {
        return lease != null;
    }

    /** Runs the work, unless another thread has. If this throws, it has not begun. */
    void beginOnce(SlotLease<T> granted) {
        if (LEASE.compareAndSet(this, (SlotLease<?>) null, granted)) {
            try {
                run(granted);
            } catch (Error cutShort) {
                granted.place.dropped = granted.turn > granted.place.dropped ? granted.turn : granted.place.dropped;
                granted.place.damage.found = true;
                result.completeExceptionally(cutShort);
            }
        }
    }

    private void run(SlotLease<T> granted) {
        if (result.isDone()) {
            releaseWithoutBlocking(granted, () -> {});
            return;
        }
        if (!granted.isHeld()) {
            result.completeExceptionally(granted.ended());
            return;
        }
        try {
            var unused = Objects.requireNonNull(work.apply(granted.item), "the work of callAsync returned null")
                    .handle(asCallback());
        } catch (Throwable failure) {
            var unused = apply(null, new CompletionException("the work threw", failure));
        }
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // It takes any two objects.
    private BiFunction<R, Throwable, Object> asCallback() {
        return (BiFunction<R, Throwable, Object>) (BiFunction<?, ?, ?>) this;
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // The stage's value is an R, and the lease came before the stage.
    public Object apply(@Nullable Object value, @Nullable Object thrown) {
        SlotLease<T> held = lease;
        try {
            if (thrown == null) {
                releaseWithoutBlocking(held, () -> result.complete((R) value));
            } else {
                Throwable failure = Stages.unwrap((Throwable) thrown);
                held.workFailed(failure, null);
                releaseWithoutBlocking(held, () -> result.completeExceptionally(failure));
            }
        } catch (Error cutShort) {
            held.place.dropped = held.turn > held.place.dropped ? held.turn : held.place.dropped;
            held.place.damage.found = true;
            result.completeExceptionally(cutShort);
        }
        return this;
    }
}
