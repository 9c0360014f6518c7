package dev.pooled.reactor;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** The one method of a pool that this module needs. */
@FunctionalInterface
interface ItemSource<T> {
    /** Behaves as {@link dev.pooled.Pool#callAsync}. */
    CompletableFuture<?> callAsync(Function<T, CompletionStage<Boolean>> work);
}
