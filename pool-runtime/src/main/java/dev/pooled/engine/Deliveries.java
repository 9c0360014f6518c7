package dev.pooled.engine;

import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.Workers;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Chooses the thread that completes a waiting future, and guards against whatever the user's executor does. */
final class Deliveries {
    /**
     * Its cell is filled only while a thread is inside the user's executor: with itself, or once there is one, a queue. If
     * the executor runs a continuation which releases, the next delivery queues there instead of nesting, so the stack stays
     * flat. Emptying a cell needs no call, which could overflow the stack, and an empty one keeps no class of the pool's
     * loaded.
     */
    private static final ThreadLocal<@Nullable Object @Nullable []> NESTED = new ThreadLocal<>();

    private record Nested(Deliveries from, Runnable delivery) {}

    private final @Nullable Executor executor;
    private final Workers.TaskQueue grants;
    private final Workers.TaskQueue notices;
    private final Events events;

    /** Notices, such as a timeout, have a queue of their own, so that they do not wait for those who got items. */
    Deliveries(@Nullable Executor executor, Workers.TaskQueue grants, Workers.TaskQueue notices, Events events) {
        this.executor = executor;
        this.grants = grants;
        this.notices = notices;
        this.events = events;
    }

    boolean usesExecutor() {
        return executor != null;
    }

    void deliverNotice(Runnable delivery) {
        notices.submit(Task.of(delivery));
    }

    void deliverOnWorker(Runnable delivery) {
        grants.submit(Task.of(delivery));
    }

    void deliver(Runnable delivery, boolean mayUseExecutor) {
        if (executor == null) {
            deliverOnWorker(delivery);
        } else if (mayUseExecutor) {
            deliverFlat(delivery);
        } else {
            deliverOnWorker(() -> deliverFlat(delivery));
        }
    }

    private void deliverFlat(Runnable delivery) {
        @Nullable Object[] cell = NESTED.get();
        if (cell == null) {
            cell = new Object[1];
            NESTED.set(cell);
        }
        if (cell[0] != null) {
            ArrayDeque<Nested> nested = Objects.requireNonNullElseGet(queueIn(cell), () -> new ArrayDeque<>(2));
            cell[0] = nested;
            nested.add(new Nested(this, delivery));
            return;
        }
        cell[0] = cell;
        try {
            submit(delivery);
            for (ArrayDeque<Nested> nested = queueIn(cell); nested != null && !nested.isEmpty(); ) {
                Nested next = nested.remove();
                next.from.submit(next.delivery);
            }
        } finally {
            cell[0] = null;
        }
    }

    @SuppressWarnings("unchecked") // Only deliverFlat fills a cell.
    private static @Nullable ArrayDeque<Nested> queueIn(@Nullable Object @Nullable [] cell) {
        return cell != null && cell[0] instanceof ArrayDeque<?> queue ? (ArrayDeque<Nested>) queue : null;
    }

    private void submit(Runnable delivery) {
        try {
            Objects.requireNonNull(executor).execute(delivery);
        } catch (Throwable rejected) {
            deliverOnWorker(delivery);
            events.warn("asyncExecutor refused a task, so a worker of the pool runs it", rejected);
        }
    }

    /** A continuation that is about to block may be waiting for an item that is held up behind it. */
    void beforeBlocking() {
        ArrayDeque<Nested> nested = executor == null ? null : queueIn(NESTED.get());
        while (nested != null && !nested.isEmpty()) {
            Nested next = nested.element();
            next.from.deliver(next.delivery, false);
            nested.remove();
        }
    }
}
