package dev.pooled.engine;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Queue;

/**
 * Keeps a new, empty pool from starting threads, and lets a test do their work at a point of its choosing. The model
 * checker then has only the threads of a race to interleave. Only this class knows private fields of the engine.
 */
final class ManualThreads {
    private final List<Backlog> backlogs;
    private final Runnable tick;

    private record Backlog(Lane lane, Queue<Runnable> tasks) {
        Runnable poll() {
            synchronized (lane) {
                return tasks.poll();
            }
        }
    }

    ManualThreads(PoolEngine<?> pool) {
        backlogs = List.of(
                takeOver(pool.workers.destroyers), takeOver(pool.workers.suppliers), takeOver(pool.workers.deliveries));
        Alarm alarm = (Alarm) read(pool.timer, "alarm");
        // An alarm that is due already needs no thread to ring earlier.
        write(alarm, "due", Long.MIN_VALUE);
        tick = (Runnable) read(alarm, "action");
    }

    @SuppressWarnings("unchecked") // A lane's tasks are Runnables.
    private static Backlog takeOver(Lane lane) {
        // A lane that expects this many workers starts none.
        write(lane, "coming", Integer.MAX_VALUE);
        return new Backlog(lane, (Queue<Runnable>) read(lane, "tasks"));
    }

    /** Runs the workers' tasks on this thread until none is left. */
    void runWorkers() {
        for (Runnable task = nextTask(); task != null; task = nextTask()) {
            task.run();
        }
    }

    private Runnable nextTask() {
        for (Backlog backlog : backlogs) {
            Runnable task = backlog.poll();
            if (task != null) {
                return task;
            }
        }
        return null;
    }

    void runTimer() {
        tick.run();
    }

    private static Object read(Object owner, String name) {
        try {
            return field(owner, name).get(owner);
        } catch (ReflectiveOperationException changed) {
            throw new LinkageError("The engine has changed, and ManualThreads must follow", changed);
        }
    }

    private static void write(Object owner, String name, Object value) {
        try {
            field(owner, name).set(owner, value);
        } catch (ReflectiveOperationException changed) {
            throw new LinkageError("The engine has changed, and ManualThreads must follow", changed);
        }
    }

    private static Field field(Object owner, String name) throws NoSuchFieldException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }
}
