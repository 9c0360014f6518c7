package dev.pooled.engine.hook;

import dev.pooled.ItemHooks;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.Workers;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Calls {@code abort}: at most once for an item, only while a hook or a holder hangs on it, and never after {@code
 * destroy}.
 */
final class Aborts<T> {

    private final ItemHooks<T> factory;
    private final Events events;
    private final Workers.TaskQueue queue;

    /** The items that are being aborted or have been, until they are destroyed. */
    private final Map<T, CountDownLatch> finished = Collections.synchronizedMap(new IdentityHashMap<>(1));

    private volatile boolean any;

    Aborts(ItemHooks<T> factory, Events events, Workers.TaskQueue queue) {
        this.factory = factory;
        this.events = events;
        this.queue = queue;
    }

    /** Has a worker of its own do it, since an {@code abort} may block behind the very call that hangs. */
    void abort(T item, BooleanSupplier stillHangs) {
        CountDownLatch done = new CountDownLatch(1);
        Task task = Task.of(() -> abortNow(item, stillHangs, done));
        any = true;
        // Entered before the question, so that a destruction that begins after a yes finds it.
        if (finished.putIfAbsent(item, done) == null) {
            queue.submit(task);
        }
    }

    private void abortNow(T item, BooleanSupplier stillHangs, CountDownLatch done) {
        boolean hangs = false;
        try {
            hangs = stillHangs.getAsBoolean() && finished.containsKey(item);
            if (hangs) {
                callFactory(item);
            }
        } finally {
            if (!hangs) {
                finished.remove(item);
            }
            done.countDown();
        }
    }

    private void callFactory(T item) {
        try {
            factory.abort(item);
        } catch (Throwable failure) {
            events.warn("abort failed", failure);
        }
    }

    /** Gives an abort that is running a moment to finish. One that hangs must not keep the item from being destroyed. */
    void beforeDestroy(T item) {
        CountDownLatch running = any ? finished.get(item) : null;
        try {
            boolean unused = running == null || running.await(1, TimeUnit.SECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    void afterDestroy(T item) {
        if (any) {
            finished.remove(item);
        }
    }
}
