package dev.pooled;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.ref.Reference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits for what other threads do. The bound only ends a failing test; no test passes because time went by. */
public final class Eventually {
    private static final Duration PATIENCE = ofSeconds(Long.getLong("pooled.test.patienceSeconds", 60));
    private static final ConditionFactory POLLING = Awaitility.await()
            .pollInSameThread()
            .pollDelay(Duration.ZERO)
            .pollInterval(ofMillis(1))
            .dontCatchUncaughtExceptions()
            .atMost(PATIENCE);

    private Eventually() {}

    public static void eventually(ThrowingRunnable assertion) {
        POLLING.untilAsserted(assertion);
    }

    public static void until(String what, Callable<Boolean> condition) {
        POLLING.alias(what).until(condition);
    }

    public static void untilCollected(String what, List<? extends Reference<?>> references) {
        POLLING.alias(what + " to be collected").pollInterval(ofMillis(100)).until(() -> {
            System.gc();
            return references.stream().allMatch(reference -> reference.refersTo(null));
        });
    }

    public static <R> R resultOf(Future<R> future) {
        try {
            return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | InterruptedException | TimeoutException problem) {
            throw new AssertionError("Expected a result, but got " + problem, problem);
        }
    }

    public static Throwable failureOf(Future<?> future) {
        Throwable thrown = catchThrowable(() -> future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS));
        assertThat(thrown).as("the future's failure").isInstanceOf(ExecutionException.class);
        return thrown.getCause();
    }
}
