package dev.pooled.engine.hook;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.pooled.engine.core.FactoryCall;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.Job;
import dev.pooled.engine.core.Outcome;
import dev.pooled.engine.core.Rules;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.exec.Workers;
import org.jspecify.annotations.Nullable;

/**
 * A factory call that occupies a worker, and is stopped by an interrupt.
 *
 * <p>A worker runs it again if the JVM cuts it short. So each result of the user's code goes into a field at once, and
 * a later run carries on from there.
 */
abstract class WorkerJob<T> extends Task implements Job {
    /** @param interrupts sends them, since an interrupt closes the channel that a thread is blocked in: user code */
    record Tools<T>(
            Group<T> group,
            Hooks<T> hooks,
            Rules rules,
            Time time,
            Events events,
            CheckSpeed checkSpeed,
            Workers.TaskQueue interrupts) {}

    final FactoryCall<T> call;
    final Tools<T> tools;

    private final Workers.TaskQueue queue;
    private @Nullable Outcome outcome;

    @GuardedBy("this")
    private @Nullable Thread runner;

    WorkerJob(FactoryCall<T> call, Workers.TaskQueue queue, Tools<T> tools) {
        this.call = call;
        this.queue = queue;
        this.tools = tools;
    }

    /** Runs the user's code and tells listeners. */
    abstract Outcome work();

    @Override
    public final void start() {
        queue.submit(this);
    }

    @Override
    public final void stop() {
        queue.writeOff(this);
        tools.interrupts().submit(Task.of(this::interrupt));
    }

    @Override
    public final void run() {
        if (outcome == null) {
            try {
                outcome = work();
            } finally {
                forbidInterrupt();
            }
        }
        tools.group().ended(call, outcome);
    }

    /** Starts the clock on a step, and lets it be interrupted. Returns false if the step must not run. */
    final boolean begin(Step step, long now) {
        synchronized (this) {
            runner = Thread.currentThread();
        }
        return tools.group().beginStep(call, step, now);
    }

    /** After this, no interrupt meant for this job can reach the worker. */
    final synchronized void forbidInterrupt() {
        runner = null;
        Thread.interrupted();
    }

    private synchronized void interrupt() {
        if (runner != null) {
            runner.interrupt();
        }
    }
}
