package dev.pooled.engine;

import dev.pooled.PoolOptions;
import dev.pooled.engine.core.CallerHooks;
import dev.pooled.engine.core.Common;
import dev.pooled.engine.core.Fitness;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.Refusals;
import dev.pooled.engine.core.Rules;
import dev.pooled.engine.core.Setup;
import dev.pooled.engine.core.ThreadWaiter;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.event.Listeners;
import dev.pooled.engine.event.PoolLog;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.exec.StaticInitialiser;
import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.exec.WorkContext;
import dev.pooled.engine.exec.Workers;
import dev.pooled.engine.hook.CheckSpeed;
import dev.pooled.engine.hook.Hooks;
import dev.pooled.engine.hook.WorkerJobs;
import dev.pooled.engine.share.Total;
import dev.pooled.engine.slot.Damage;
import dev.pooled.engine.slot.Gate;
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
    final Common<T> common;
    final Listeners listeners;
    final Events events;
    final Refusals refusals;
    final Lifecycle lifecycle;

    private final PoolLog log;
    private final boolean extraSteps;
    private final WorkerJobs<T> jobs;
    private final Releaser.Tools<T> releasing;
    private final Lender.Tools<T> lending;

    /** {@code lenders} is a view of the partitions that exist, which any thread may walk. */
    Wiring(Blueprint<T> blueprint, boolean keyed, Collection<Lender<T>> lenders) {
        id = blueprint.id();
        PoolOptions options = blueprint.options();
        Hooks<T> hooks = blueprint.hooks();
        Environment environment = blueprint.environment();
        Rules rules = new Rules(options, hooks.checks(), hooks.resets(), keyed, blueprint.limit() != null);

        WorkContext context = new WorkContext("pooled-" + id + "-worker");
        Workers.TaskQueue grants = environment.workers().elasticQueue(context, Workers.LIMIT);
        Workers.TaskQueue notices = environment.workers().elasticQueue(context, Workers.LIMIT);
        Workers.TaskQueue resets = environment.workers().queue(context, Workers.LIMIT);
        log = new PoolLog(id, notices);
        Runnable recovered = () -> notices.submit(Task.of(log::recovered));
        Total total = keyed || blueprint.limit() != null
                ? new Total(id, environment, options.max(), keyed, blueprint.limit(), recovered)
                : null;
        common = new Common<>(
                rules, environment, notices, total, options, () -> lenders.forEach(lender -> lender.group.run()));

        boolean always = rules.checksOnLease || rules.leakThreshold != Time.NEVER;
        extraSteps = always;
        listeners = new Listeners(
                id,
                log,
                anyone -> lenders.forEach(lender -> lender.group.setup().gate().setExtraSteps(anyone || always)));
        events = new Events(id, environment.time(), listeners, log);
        refusals = new Refusals(id, options.maxWaiters());

        CheckSpeed checkSpeed = new CheckSpeed();
        StaticInitialiser initialiser = new StaticInitialiser(environment, Time.nanos(options.creationTimeout()));
        jobs = new WorkerJobs<>(common, events, hooks, initialiser.before(environment.workers()), context, checkSpeed);

        Parking parking = new Parking(environment, initialiser);
        Deliveries deliveries = new Deliveries(blueprint.asyncExecutor(), grants, notices, events);
        LeaseCheck<T> check = new LeaseCheck<>(hooks);
        releasing = new Releaser.Tools<>(hooks, resets, deliveries);
        lending = new Lender.Tools<>(
                rules,
                environment.time(),
                check,
                new BlockingWaits<>(common, check, checkSpeed, parking, deliveries),
                new FutureWaits<>(common, initialiser),
                blueprint.stageFollower());
        lifecycle = new Lifecycle(
                common,
                () -> lenders.stream().<Group<?>>map(lender -> lender.group).toList(),
                events,
                refusals,
                listeners,
                parking,
                deliveries);

        blueprint.listeners().forEach(listeners::add);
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
    Lender<T> newLender(IdleSlots<Place<T>> idle, Setup.@Nullable Key key, @Nullable String label) {
        String name = label == null ? id : id + " for " + OptionText.quote(label);
        Gate<ThreadWaiter<T>> gate = new Gate<>();
        gate.setExtraSteps(true);
        Group<T> group = new Group<>(
                new Setup<>(
                        common,
                        key,
                        new Fitness(common),
                        new CallerHooks(),
                        gate,
                        idle,
                        new Damage(),
                        key == null
                                ? events
                                : events.forOneKey(label == null ? log : new PoolLog(name, common.notices)),
                        label == null ? refusals : new Refusals(name, common.options.maxWaiters())),
                jobs);
        return new Lender<>(group, new Releaser<>(group, releasing), lending);
    }

    /** Opens the fast path of a partition that is among the lenders now, and so hears when listeners come and go. */
    void open(Lender<T> lender) {
        listeners.tellWhetherAny(anyone -> lender.group.setup().gate().setExtraSteps(anyone || extraSteps));
    }
}
