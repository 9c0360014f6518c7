package dev.pooled.engine.hook;

import dev.pooled.engine.core.FactoryCall;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.Job;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.Setup;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.WorkContext;
import dev.pooled.engine.exec.Workers;

/** Runs hooks on the workers. Each kind has its own queue, so that slow ones hold up no other kind. */
public final class WorkerJobs<T> implements Job.Source<T> {
    private final WorkerJob.Tools<T> tools;
    private final Workers.TaskQueue creations;
    private final Workers.TaskQueue checks;
    private final Workers.TaskQueue destructions;

    public WorkerJobs(
            Setup<T> setup,
            Group<T> group,
            Hooks<T> hooks,
            Workers workers,
            WorkContext context,
            CheckSpeed checkSpeed) {
        // The pool starts no more creations than maxConcurrentCreates allows.
        creations = workers.queue(context, Integer.MAX_VALUE);
        checks = workers.queue(context, Workers.LIMIT);
        destructions = workers.queue(context, Workers.LIMIT);
        tools = new WorkerJob.Tools<>(
                group,
                hooks,
                setup.rules(),
                setup.environment().time(),
                setup.events(),
                setup.callerHooks(),
                checkSpeed,
                context,
                new Aborts<>(hooks.factory, setup.events()),
                setup.environment().workers().queue(context, Workers.LIMIT));
    }

    @Override
    public Job jobFor(FactoryCall<T> call) {
        if (call.purpose == Step.CHECK) {
            return new Check<>(call, checks, tools);
        }
        if (call.purpose == Step.RESET) {
            return new Reset<>(call, checks, tools);
        }
        return call.purpose == Step.CREATE
                ? new Creation<>(call, creations, tools)
                : new Destruction<>(call, destructions, tools);
    }

    @Override
    public void abort(Place<T> place, T item, long turn) {
        tools.stops().submit(Task.of(() -> tools.aborts().abort(item, () -> place.isOn(turn))));
    }
}
