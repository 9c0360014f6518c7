package dev.pooled.internal;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Flow;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/** Ends an item by whatever means it has. It waits for the end, since until then the item counts towards max. */
public final class ItemCloser {
    private static final String PUBLISHER = "org.reactivestreams.Publisher";
    private static final String INTERCEPTOR = "dev.pooled.support.Interceptor";

    /** A method that may be how an item is ended. It may also stop a server or delete something, so it is never called. */
    private static final ClassValue<Optional<String>> UNCERTAIN_ENDING = new ClassValue<>() {
        @Override
        protected Optional<String> computeValue(Class<?> type) {
            return PublicMethods.firstNameLike(
                    type,
                    Pattern.compile(
                            "(close|shut[dD]own|dispose|destroy|terminate|disconnect|quit|(log|sign)([oO]ut|[oO]ff))"
                                    + "(Now|Gracefully|Forcibly|Quietly)?(Async)?"));
        }
    };

    /** Below the default {@code closeTimeout}, so that no process outlives a program that closes its pool. */
    private static final int SECONDS_TO_EXIT = 2;

    private final AtomicBoolean warned = new AtomicBoolean();

    /** The {@code destroy} of one pool that has no hook. It warns once if it drops an item that seems to need one. */
    public void closeOrWarn(Object item) throws Exception {
        if (close(item) || warned.get()) {
            return;
        }
        Object dropped = Objects.requireNonNullElse(targetOf(item), item);
        String ending = UNCERTAIN_ENDING.get(dropped.getClass()).orElse(null);
        if (ending != null && !warned.getAndSet(true)) {
            Log.write(
                    System.Logger.Level.WARNING,
                    "A pool dropped a " + dropped.getClass().getName() + " without ending it. It has no close(), and"
                            + " the pool does not guess that " + ending + " is safe to call. Override destroy in the"
                            + " factory",
                    null);
        }
    }

    /** Returns false, and does nothing, if the item has no known way to be ended. */
    public static boolean close(Object item) throws Exception {
        if (item instanceof Process process) {
            terminate(process);
        } else if (item instanceof AutoCloseable closeable) {
            closeable.close();
        } else if (call(item, "close")) {
            return true;
        } else if (item instanceof ExecutorService executor) {
            terminate(executor);
        } else if (item instanceof Deflater deflater) {
            deflater.end();
        } else if (item instanceof Inflater inflater) {
            inflater.end();
        } else if (!call(item, "closeAsync") && !disconnectAndDispose(item)) {
            Object target = targetOf(item);
            return target != null && close(target);
        }
        return true;
    }

    /** Where an item has both, neither is known to do the other's work. */
    private static boolean disconnectAndDispose(Object item) throws Exception {
        boolean disconnected;
        try {
            disconnected = call(item, "disconnect");
        } catch (Exception failure) {
            try {
                call(item, "dispose");
            } catch (Exception also) {
                failure.addSuppressed(also);
            }
            throw failure;
        }
        return call(item, "dispose") || disconnected;
    }

    /** Returns what an interceptor stands before, and null for any other item. That class is in a layer above. */
    private static @Nullable Object targetOf(Object item) throws ReflectiveOperationException {
        for (Class<?> type = item.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(INTERCEPTOR)) {
                return type.getMethod("target").invoke(item);
            }
        }
        return null;
    }

    /** Calls the method and waits for its work, or returns false if there is no such method. */
    private static boolean call(Object item, String name) throws Exception {
        Method method = PublicMethods.find(item, name);
        if (method == null) {
            return false;
        }
        try {
            if (SuspendFunctions.isOne(method)) {
                SuspendFunctions.call(method, item);
            } else {
                await(method.invoke(item));
            }
            return true;
        } catch (InvocationTargetException | ExecutionException wrapped) {
            throw wrapped.getCause() instanceof Exception cause ? cause : wrapped;
        }
    }

    private static void terminate(Process process) throws InterruptedException {
        try {
            process.destroy();
            process.waitFor(SECONDS_TO_EXIT, TimeUnit.SECONDS);
        } finally {
            if (process.isAlive()) {
                process.destroyForcibly();
            }
        }
        process.waitFor();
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
