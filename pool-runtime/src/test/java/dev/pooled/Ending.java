package dev.pooled;

import static dev.pooled.Eventually.resultOf;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The ways in which a caller ends a future from outside. */
enum Ending {
    CANCEL,
    COMPLETE_EXCEPTIONALLY,
    OR_TIMEOUT,
    COMPLETE_WITH_FALLBACK;

    void end(CompletableFuture<?> future) {
        switch (this) {
            case CANCEL -> future.cancel(false);
            case COMPLETE_EXCEPTIONALLY -> future.completeExceptionally(new IOException("gave up"));
            case OR_TIMEOUT ->
                resultOf(future.orTimeout(1, TimeUnit.NANOSECONDS).handle((result, failure) -> null));
            case COMPLETE_WITH_FALLBACK -> future.complete(null);
        }
    }
}
