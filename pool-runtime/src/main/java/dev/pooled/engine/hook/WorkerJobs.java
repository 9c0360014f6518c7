package dev.pooled.engine.hook;

import dev.pooled.engine.core.FactoryCall;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.Job;
import dev.pooled.engine.core.Setup;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.exec.WorkContext;
import dev.pooled.engine.exec.Workers;

/** Runs hooks that block, each on a worker. Each kind has its own queue, so that slow ones hold up no other kind. */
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
                checkSpeed,
                setup.environment().workers().queue(context, Workers.LIMIT));
    }

    @Override
    public Job jobFor(FactoryCall<T> call) {
        if (call.purpose == Step.DESTROY) {
            return new Destruction<>(call, destructions, tools);
        }
        return call.purpose == Step.CREATE ? new Creation<>(call, creations, tools) : new Check<>(call, checks, tools);
    }
}
