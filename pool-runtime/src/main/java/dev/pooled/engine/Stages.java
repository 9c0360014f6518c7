package dev.pooled.engine;

import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Listens to the stages of async work. */
final class Stages {
    private Stages() {}

    /** Returns the failure as it was thrown. */
    static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }

    /** Calls back once, with the failure as it was thrown. A stage that refuses the callback counts as failed. */
    @SuppressWarnings("NullAway") // As in CompletionStage, there is no value beside a failure.
    static <V extends @Nullable Object> void whenDone(
            CompletionStage<V> stage, BiConsumer<V, @Nullable Throwable> callback) {
        try {
            var unused = stage.handle((value, failure) -> {
                callback.accept(value, failure == null ? null : unwrap(failure));
                return null;
            });
        } catch (Throwable refused) {
            callback.accept(null, refused);
        }
    }
}
