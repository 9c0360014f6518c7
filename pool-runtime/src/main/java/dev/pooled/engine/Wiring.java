package dev.pooled.engine;

import dev.pooled.PoolListener;
import dev.pooled.PoolOptions;
import dev.pooled.engine.core.Partition;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.PoolContext;
import dev.pooled.engine.core.Refusals;
import dev.pooled.engine.core.Rules;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.event.Listeners;
import dev.pooled.engine.event.PoolLog;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.StaticInitialiser;
import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.exec.WorkContext;
import dev.pooled.engine.exec.Workers;
import dev.pooled.engine.hook.CheckSpeed;
import dev.pooled.engine.hook.Hooks;
import dev.pooled.engine.hook.WorkerJobs;
import dev.pooled.engine.share.Total;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.option.OptionText;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Makes the parts of one pool and connects them: first those that exist once, then those of each partition. */
final class Wiring<T> {
    static {
        Preload.run();
    }

    final String id;
    final PoolContext<T> pool;
    final Listeners listeners;
    final Events events;
    final Lifecycle lifecycle;
    private final Refusals refusals;
    private final PoolLog log;

    private final WorkerJobs<T> jobs;
    private final Releaser.Tools<T> releasing;
    private final Lender.Tools<T> lending;

    /** {@code lenders} is a view of the partitions that exist, which any thread may walk. */
    Wiring(Blueprint<T> blueprint, boolean keyed, Collection<Lender<T>> lenders) {
        id = blueprint.id();
        PoolOptions options = blueprint.options();
        Hooks<T> hooks = blueprint.hooks();
        Environment environment = blueprint.environment();
        Rules rules = new Rules(
                options, hooks.checks(), hooks.checksAsync(), hooks.resets(), keyed, blueprint.limit() != null);
        WorkContext context = new WorkContext("pooled-" + id + "-worker");
        Workers.TaskQueue grants = environment.workers().elasticQueue(context, Workers.LIMIT);
        Workers.TaskQueue notices = environment.workers().elasticQueue(context, Workers.LIMIT);
        Workers.TaskQueue resets = environment.workers().elasticQueue(context, Workers.LIMIT);

        log = new PoolLog(id, notices);
        Total total = rules.sharesPlaces
                ? new Total(
                        id,
                        environment,
                        options.max(),
                        keyed,
                        blueprint.limit(),
                        () -> notices.submit(Task.of(log::recovered)))
                : null;
        Scheduler.Alarm sweeps =
                environment.scheduler().weakAlarm(() -> lenders.forEach(lender -> lender.partition.run()));
        pool = new PoolContext<>(rules, environment, notices, total, options, sweeps);

        listeners = new Listeners(
                id,
                log,
                anyone -> lenders.forEach(
                        lender -> lender.partition.gate.setExtraSteps(anyone || rules.hasExtraSteps())));
        events = new Events(id, pool.time, listeners, log);
        refusals = new Refusals(id, rules);

        LeaseCheck<T> check = new LeaseCheck<>(pool, hooks, new CheckSpeed());
        StaticInitialiser initialiser = new StaticInitialiser(environment, Time.nanos(options.creationTimeout()));
        jobs = new WorkerJobs<>(rules, events, hooks, environment.workers(), initialiser, context, check.speed);
        Deliveries deliveries = new Deliveries(blueprint.asyncExecutor(), grants, notices, events);
        Waits<T> waits = new Waits<>(pool, check, initialiser, deliveries);
        releasing = new Releaser.Tools<>(hooks, resets, deliveries, pool.useOrder);
        lending = new Lender.Tools<>(check, waits, blueprint.stageFollower());
        lifecycle = new Lifecycle(pool, lenders, events, refusals, listeners, waits, deliveries);
        for (PoolListener listener : blueprint.listeners()) {
            listeners.add(listener);
        }

        // Not an error, because the annotation cannot know whether a builder will bring a strategy.
        if (!rules.checks
                && (options.inlineReadyCheck()
                        || rules.trustWindow != 0
                        || Time.nanos(options.keepAlive()) != Time.NEVER)) {
            log.warn("keepAlive, inlineReadyCheck and skipReadyCheckWithin need a PreparationStrategy", null);
        }
    }

    static <T> IdleSlots<Place<T>> idleSlots(PoolOptions options) {
        return new IdleSlots<>(Time.nanos(options.idleTimeout()) != Time.NEVER);
    }

    /**
     * Makes a partition. It starts nothing, so one that is not needed after all can be dropped.
     *
     * @param label what messages call its key, if they may call it anything
     */
    Lender<T> newLender(IdleSlots<Place<T>> idle, Partition.@Nullable Key key, @Nullable String label) {
        String name = nameOf(label);
        Partition<T> partition = new Partition<>(
                pool,
                key,
                idle,
                key == null ? events : events.forOneKey(label == null ? log : new PoolLog(name, pool.notices)),
                label == null ? refusals : new Refusals(name, pool.rules),
                jobs);
        return new Lender<>(partition, new Releaser<>(partition, releasing), lending);
    }

    /** What messages about the key with this label begin with. */
    String nameOf(@Nullable String label) {
        return label == null ? id : id + " for " + OptionText.quote(label);
    }
}
