package dev.pooled.internal;

import java.util.concurrent.CompletionException;

/** Helps with the stages of async work. */
public final class Stages {
    private Stages() {}

    /** Returns a stage's failure as it was thrown. */
    public static Throwable unwrap(Throwable failure) {
        return failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
    }
}
