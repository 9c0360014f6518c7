package dev.pooled.internal;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Flow;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Closes an item by whatever means it has. It waits for the end, since until then the item counts towards max. */
public final class ItemCloser {
    private static final String PUBLISHER = "org.reactivestreams.Publisher";

    private ItemCloser() {}

    /** Does nothing to an item that has no way to be closed. */
    public static void close(Object item) throws Exception {
        if (item instanceof AutoCloseable closeable) {
            closeable.close();
            return;
        }
        Method close = PublicMethods.find(item, "close");
        if (close == null && item instanceof ExecutorService executor) {
            terminate(executor);
            return;
        }
        close = close != null ? close : PublicMethods.find(item, "closeAsync");
        try {
            if (close != null) {
                await(close.invoke(item));
            }
        } catch (InvocationTargetException | ExecutionException wrapped) {
            throw wrapped.getCause() instanceof Exception cause ? cause : wrapped;
        }
    }

    /** What {@code ExecutorService.close()} does from JDK 19 on. */
    @SuppressWarnings("ReferenceEquality")
    private static void terminate(ExecutorService executor) {
        if (executor == ForkJoinPool.commonPool()) {
            return; // It never terminates.
        }
        executor.shutdown();
        boolean interrupted = false;
        while (!executor.isTerminated()) {
            try {
                executor.awaitTermination(1, TimeUnit.DAYS);
            } catch (InterruptedException overdue) {
                interrupted = true;
                executor.shutdownNow();
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void await(@Nullable Object closing) throws Exception {
        // Stages come first, because a minimal one is a Future that refuses get().
        if (closing instanceof CompletionStage<?> stage) {
            stage.toCompletableFuture().get();
        } else if (closing instanceof Future<?> future) {
            future.get();
        } else if (closing instanceof Flow.Publisher<?> publisher) {
            Drain drain = new Drain();
            publisher.subscribe(drain);
            drain.done.get();
        } else if (closing != null) {
            for (Class<?> type : PublicMethods.typesOf(closing)) {
                if (type.getName().equals(PUBLISHER)) {
                    await(Class.forName("org.reactivestreams.FlowAdapters", true, type.getClassLoader())
                            .getMethod("toFlowPublisher", type)
                            .invoke(null, closing));
                }
            }
        }
    }

    /** A publisher, such as that of an R2DBC connection, closes nothing until it has a subscriber. */
    private static final class Drain implements Flow.Subscriber<Object> {
        final CompletableFuture<Boolean> done = new CompletableFuture<>();

        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            subscription.request(Long.MAX_VALUE);
        }

        @Override
        public void onNext(Object ignored) {}

        @Override
        public void onError(Throwable failure) {
            done.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            done.complete(true);
        }
    }
}
