package dev.pooled.engine;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Ties leases to the stages of async work. */
final class Stages {
    private Stages() {}

    /** Runs the work when the lease arrives, and holds the item until the work's stage ends. */
    static <T, R extends @Nullable Object> CompletableFuture<R> call(
            CompletableFuture<SlotLease<T>> leasing, Function<? super T, ? extends CompletionStage<R>> work) {
        CompletableFuture<R> result = new CompletableFuture<>();
        if (!leasing.isDone()) {
            whenDone(result, (value, failure) -> leasing.cancel(false));
        }
        whenDone(leasing, (lease, failure) -> {
            if (failure != null) {
                result.completeExceptionally(failure);
            } else if (result.isDone()) {
                lease.release();
            } else {
                begin(work, lease, result);
            }
        });
        return result;
    }

    private static <T, R extends @Nullable Object> void begin(
            Function<? super T, ? extends CompletionStage<R>> work, SlotLease<T> lease, CompletableFuture<R> result) {
        CompletionStage<R> stage;
        try {
            stage = Objects.requireNonNull(work.apply(lease.get()), "the work of callAsync returned null");
        } catch (Throwable failure) {
            fail(lease, result, failure);
            return;
        }
        whenDone(stage, (value, failure) -> {
            if (failure == null) {
                lease.release();
                result.complete(value);
            } else {
                fail(lease, result, failure);
            }
        });
    }

    private static void fail(SlotLease<?> lease, CompletableFuture<?> result, Throwable failure) {
        lease.workFailed(failure);
        lease.release();
        result.completeExceptionally(failure);
    }

    /** Calls back once, with the failure as it was thrown. A stage that refuses the callback counts as failed. */
    @SuppressWarnings("NullAway") // As in CompletionStage, there is no value beside a failure.
    static <V extends @Nullable Object> void whenDone(
            CompletionStage<V> stage, BiConsumer<V, @Nullable Throwable> callback) {
        try {
            var unused = stage.handle((value, failure) -> {
                boolean wrapped = failure instanceof CompletionException && failure.getCause() != null;
                callback.accept(value, wrapped ? failure.getCause() : failure);
                return null;
            });
        } catch (Throwable refused) {
            callback.accept(null, refused);
        }
    }
}
