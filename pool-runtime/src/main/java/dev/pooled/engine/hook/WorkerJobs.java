package dev.pooled.engine.hook;

import dev.pooled.engine.core.Common;
import dev.pooled.engine.core.FactoryCall;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.Job;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.Setup;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.WorkContext;
import dev.pooled.engine.exec.Workers;
import java.util.function.Function;

/** Runs the hooks of one pool on the workers. Each kind has its own queue, so that slow ones hold up no other kind. */
public final class WorkerJobs<T> implements Function<Group<T>, Job.Source<T>> {
    /** High, since the hung creations of many keys must not keep a healthy key's from a worker. */
    private static final int MOST_CREATIONS_OF_KEYS = 256;

    private final Hooks<T> hooks;
    private final WorkContext context;
    private final CheckSpeed checkSpeed;
    private final Aborts<T> aborts;
    private final Workers.TaskQueue creations;
    private final Workers.TaskQueue checks;
    private final Workers.TaskQueue destructions;
    private final Workers.TaskQueue stops;

    public WorkerJobs(
            Common<T> common,
            Events events,
            Hooks<T> hooks,
            Workers workers,
            WorkContext context,
            CheckSpeed checkSpeed) {
        this.hooks = hooks;
        this.context = context;
        this.checkSpeed = checkSpeed;
        aborts = new Aborts<>(hooks.factory, events);
        // A partition starts no more creations than maxConcurrentCreates allows, but there may be any number of keys.
        long mostCreations =
                common.rules.keyed ? (long) MOST_CREATIONS_OF_KEYS + common.rules.maxConcurrentCreates : Long.MAX_VALUE;
        creations = workers.queue(context, (int) Math.min(Integer.MAX_VALUE, mostCreations));
        checks = workers.queue(context, Workers.LIMIT);
        destructions = workers.queue(context, Workers.LIMIT);
        stops = common.environment.workers().queue(context, Workers.LIMIT);
    }

    /** Returns what makes the jobs that report to this group. */
    @Override
    public Job.Source<T> apply(Group<T> group) {
        Setup<T> setup = group.setup();
        Setup.Key key = setup.key();
        return new Source(new WorkerJob.Tools<>(
                group,
                key == null ? null : key.value(),
                hooks,
                setup.rules(),
                setup.environment().time(),
                setup.events(),
                setup.callerHooks(),
                checkSpeed,
                context,
                aborts,
                stops));
    }

    private final class Source implements Job.Source<T> {
        private final WorkerJob.Tools<T> tools;

        Source(WorkerJob.Tools<T> tools) {
            this.tools = tools;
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
            stops.submit(Task.of(() -> aborts.abort(item, () -> place.isOn(turn))));
        }
    }
}
