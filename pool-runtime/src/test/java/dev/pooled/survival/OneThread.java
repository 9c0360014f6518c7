package dev.pooled.survival;

import dev.pooled.engine.exec.Clock;
import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.exec.WorkContext;
import dev.pooled.engine.exec.Workers;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;

/** Time, a timer and workers that all run on the test's thread, so that a run is the same every time. */
public final class OneThread implements Clock, Scheduler, Workers, Workers.TaskQueue {
    private final Queue<Task> tasks = new ArrayDeque<>();
    private final Set<Task> submitted = new HashSet<>();
    private final Set<ManualAlarm> alarms = new LinkedHashSet<>();
    private final Runnable whileParked;
    private long now;

    public OneThread(Runnable whileParked) {
        this.whileParked = whileParked;
    }

    /** Runs an operation as one thread would, on whose stack or heap an error may last. Returns whether it ended well. */
    static boolean attempt(Runnable operation) {
        try {
            operation.run();
            return true;
        } catch (OutOfMemoryError injected) {
            return false;
        } finally {
            Faults.recover();
        }
    }

    /** Like real workers, it runs a task again that was cut short. */
    public void runWorkers() {
        for (Task task = tasks.poll(); task != null; task = tasks.poll()) {
            while (!attempt(task)) {
                // The error has passed.
            }
        }
    }

    /** For a run without errors, in which no task is submitted again. */
    public void forgetPastTasks() {
        submitted.clear();
    }

    public boolean hasWork() {
        return !tasks.isEmpty();
    }

    public void advance(long nanos) {
        now += nanos;
        int rings = 0;
        for (ManualAlarm alarm = firstDue(); alarm != null; alarm = firstDue()) {
            if (++rings > 20_000) {
                throw new AssertionError("The timer never rests");
            }
            alarm.cancel();
            if (!attempt(alarm.action)) {
                alarm.ringBy(now);
            }
        }
    }

    private ManualAlarm firstDue() {
        for (ManualAlarm alarm : alarms) {
            if (alarm.due <= now) {
                return alarm;
            }
        }
        return null;
    }

    @Override
    public long nanoTime() {
        return now;
    }

    @Override
    public void park(long nanos) {
        whileParked.run();
    }

    @Override
    public TaskQueue queue(WorkContext context, int limit) {
        return this;
    }

    @Override
    public void submit(Task task) {
        if (submitted.add(task)) {
            tasks.add(task);
        }
        // A real queue has more to do once it has the task.
        Faults.change();
        Faults.step();
    }

    @Override
    public void writeOff(Task task) {}

    @Override
    public Alarm alarm(Runnable action) {
        return new ManualAlarm(action);
    }

    @Override
    public Alarm weakAlarm(Runnable action) {
        return alarm(action);
    }

    @Override
    public boolean isRunning() {
        return true;
    }

    private final class ManualAlarm implements Alarm {
        final Runnable action;
        long due = Time.NEVER;

        ManualAlarm(Runnable action) {
            this.action = action;
        }

        @Override
        public void ringBy(long time) {
            due = Math.min(due, time);
            alarms.add(this);
        }

        @Override
        public void cancel() {
            due = Time.NEVER;
            alarms.remove(this);
        }
    }
}
