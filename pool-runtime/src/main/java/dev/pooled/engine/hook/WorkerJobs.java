package dev.pooled.engine.hook;

import dev.pooled.engine.core.FactoryCall;
import dev.pooled.engine.core.Job;
import dev.pooled.engine.core.Partition;
import dev.pooled.engine.core.Rules;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.StaticInitialiser;
import dev.pooled.engine.exec.WorkContext;
import dev.pooled.engine.exec.Workers;
import dev.pooled.internal.Activating;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Runs the hooks of one pool on the workers. Each kind has its own queue, so that slow ones hold up no other kind. */
public final class WorkerJobs<T> implements Function<Partition<T>, Job.Source<T>> {
    /** High, since the hung creations of many keys must not keep a healthy key's from a worker. */
    private static final int MOST_CREATIONS_OF_KEYS = 256;

    private final WorkerJob.Tools<T> tools;
    private final Workers.TaskQueue creations;
    private final Workers.TaskQueue checks;
    private final Workers.TaskQueue destructions;

    public WorkerJobs(
            Rules rules,
            Events events,
            Hooks<T> hooks,
            Workers workers,
            StaticInitialiser initialiser,
            WorkContext context,
            CheckSpeed checkSpeed) {
        Workers.TaskQueue stops = workers.elasticQueue(context, Workers.LIMIT);
        tools = new WorkerJob.Tools<>(hooks, checkSpeed, context, new Aborts<>(hooks.factory, events, stops), stops);
        // A partition starts no more creations than maxConcurrentCreates allows, but there may be any number of keys.
        long mostCreations = rules.keyed ? (long) MOST_CREATIONS_OF_KEYS + rules.maxConcurrentCreates : Long.MAX_VALUE;
        creations = initialiser.before(workers.queue(context, (int) Math.min(Integer.MAX_VALUE, mostCreations)));
        checks = initialiser.before(workers.elasticQueue(context, Workers.LIMIT));
        destructions = initialiser.before(workers.elasticQueue(context, Workers.LIMIT));
    }

    /** Returns what makes the jobs that report to this partition. */
    @Override
    public Job.Source<T> apply(Partition<T> partition) {
        return new Source(partition);
    }

    private final class Source implements Job.Source<T> {
        private final Partition<T> partition;

        Source(Partition<T> partition) {
            this.partition = partition;
        }

        @Override
        public Job jobFor(FactoryCall<T> call) {
            if (call.purpose == Step.CHECK) {
                return new Check<>(call, checks, partition, tools);
            }
            if (call.purpose == Step.RESET || call.resetsNewItem) {
                return new Reset<>(call, checks, partition, tools);
            }
            return call.purpose == Step.CREATE
                    ? new Creation<>(call, creations, partition, tools)
                    : new Destruction<>(call, destructions, partition, tools);
        }

        @Override
        public boolean checkActivates() {
            return tools.hooks().factory instanceof Activating;
        }

        @Override
        public void abort(T item, BooleanSupplier stillHangs) {
            tools.aborts().abort(item, stillHangs);
        }
    }
}
