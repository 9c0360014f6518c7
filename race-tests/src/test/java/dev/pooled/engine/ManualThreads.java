package dev.pooled.engine;

import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.WorkContext;
import dev.pooled.engine.exec.Workers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * A timer and workers without threads: a test does their work at a point of its choosing. The model checker then has
 * only the threads of a race to interleave.
 */
final class ManualThreads implements Scheduler, Scheduler.Alarm, Workers, Workers.TaskQueue {
    private final Queue<Task> tasks = new ArrayDeque<>();
    private final List<Runnable> ticks = new ArrayList<>();

    /** Runs the workers' tasks on this thread until none is left. */
    void runWorkers() {
        for (Task task = nextTask(); task != null; task = nextTask()) {
            task.run();
        }
    }

    private Task nextTask() {
        Race.letOthersRun();
        return tasks.poll();
    }

    void runTimer() {
        for (int i = ticks.size() - 1; i >= 0; i--) {
            ticks.get(i).run();
        }
    }

    @Override
    public TaskQueue queue(WorkContext context, int limit) {
        return this;
    }

    @Override
    public void submit(Task task) {
        Race.letOthersRun();
        tasks.add(task);
    }

    @Override
    public void writeOff(Task task) {}

    @Override
    public Alarm alarm(Runnable action) {
        if (!ticks.contains(action)) {
            ticks.add(action);
        }
        return this;
    }

    @Override
    public Alarm weakAlarm(Runnable action) {
        return this;
    }

    @Override
    public boolean isRunning() {
        return true;
    }

    @Override
    public void ringBy(long time) {}

    @Override
    public void cancel() {}
}
