package dev.pooled.engine;

import dev.pooled.engine.core.Grant;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.Refusals;
import dev.pooled.engine.core.Rules;
import dev.pooled.engine.core.Setup;
import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.StaticInitialiser;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Damage;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The wait of a future that found no idle item. In both methods, {@code unready} is as in {@link BlockingWaits#await}. */
final class FutureWaits<T> {
    private final Rules rules;
    private final Time time;
    private final Scheduler scheduler;
    private final Refusals refusals;
    private final StaticInitialiser initialiser;
    private final FutureWaiter.Tools<T> tools;

    FutureWaits(
            Setup<T> setup,
            Group<T> group,
            Releaser<T> releaser,
            Deliveries deliveries,
            StaticInitialiser initialiser) {
        this.rules = setup.rules();
        this.time = setup.environment().time();
        this.scheduler = setup.environment().scheduler();
        this.refusals = setup.refusals();
        this.initialiser = initialiser;
        this.tools = new FutureWaiter.Tools<>(group, releaser, deliveries, setup.events(), setup.damage());
    }

    <R> CompletableFuture<R> lease(
            long timeout, Function<? super TrackedLease<T>, R> wrap, @Nullable Place<T> unready) {
        long now = time.now();
        LeaseWaiter<T, R> waiter = new LeaseWaiter<>(now, Time.after(now, timeout), rules.traceCaller(), tools, wrap);
        enqueue(waiter, unready);
        return waiter.future;
    }

    <R extends @Nullable Object> CompletableFuture<R> call(
            Function<? super T, ? extends CompletionStage<R>> work, @Nullable Place<T> unready) {
        long now = time.now();
        CallWaiter<T, R> waiter =
                new CallWaiter<>(now, Time.after(now, rules.leaseTimeout), rules.traceCaller(), tools, work);
        enqueue(waiter, unready);
        return waiter.call.result;
    }

    private void enqueue(FutureWaiter<T> waiter, @Nullable Place<T> unready) {
        Damage damage = tools.damage();
        try {
            boolean served = tools.group().join(waiter, null, unready) == Group.Joined.SERVED;
            while (!served && initialiser.help(waiter.deadline)) {
                served = waiter.hasOutcome();
            }
            if (!served && !scheduler.isRunning()) {
                // No timeout would come, and unlike a thread, a future cannot see to that itself.
                tools.group().withdraw(waiter, refusals.noTimer);
                served = true;
            }
            if (served) {
                waiter.run();
            }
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
