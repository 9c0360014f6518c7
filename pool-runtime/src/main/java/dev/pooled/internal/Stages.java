package dev.pooled.internal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;

/** Helps with the stages of async work. */
public final class Stages {
    private Stages() {}

    /** Returns a stage's failure as it was thrown. */
    public static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** Blocking work without a result. */
    @FunctionalInterface
    public interface Work {
        void run() throws Exception;
    }

    /** Does the work now, and returns its end as a stage. */
    public static CompletionStage<?> of(Work work) {
        try {
            work.run();
            return CompletableFuture.completedFuture(true);
        } catch (Exception failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    /** Waits for a stage, and throws its failure as it was thrown. */
    public static <V> V await(CompletionStage<V> stage) throws Exception {
        try {
            return stage.toCompletableFuture().get();
        } catch (ExecutionException wrapped) {
            throw wrapped.getCause() instanceof Exception cause ? cause : wrapped;
        }
    }
}
