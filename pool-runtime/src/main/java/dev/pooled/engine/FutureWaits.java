package dev.pooled.engine;

import dev.pooled.engine.core.Grant;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.Refusals;
import dev.pooled.engine.core.Rules;
import dev.pooled.engine.core.Setup;
import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Damage;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The wait of a future that found no idle item. */
final class FutureWaits<T> {
    private final Rules rules;
    private final Time time;
    private final Scheduler scheduler;
    private final Refusals refusals;
    private final FutureWaiter.Tools<T> tools;

    FutureWaits(Setup<T> setup, Group<T> group, Releaser<T> releaser, Deliveries deliveries) {
        this.rules = setup.rules();
        this.time = setup.environment().time();
        this.scheduler = setup.environment().scheduler();
        this.refusals = setup.refusals();
        this.tools = new FutureWaiter.Tools<>(group, releaser, deliveries, setup.events(), setup.damage());
    }

    /** Queues a caller; {@code unready} is as in {@link BlockingWaits#await}. */
    <R> CompletableFuture<R> enqueue(long timeout, Function<? super SlotLease<T>, R> wrap, @Nullable Place<T> unready) {
        long since = time.now();
        FutureWaiter<T, R> waiter =
                new FutureWaiter<>(since, Time.after(since, timeout), rules.traceCaller(), wrap, tools);
        Damage damage = tools.damage();
        try {
            if (tools.group().join(waiter, null, unready) == Group.Joined.SERVED) {
                waiter.run();
            } else if (!scheduler.isRunning()) {
                // No timeout would come, and unlike a thread, a future cannot see to that itself.
                tools.group().withdraw(waiter, refusals.noTimer);
                waiter.run();
            }
            return waiter.future;
        } catch (Throwable cutShort) {
            waiter.gone = true;
            Grant<T> grant = waiter.grant;
            if (grant != null && grant.turn > grant.place.dropped) {
                grant.place.dropped = grant.turn;
            }
            damage.found = true;
            throw cutShort;
        }
    }
}
