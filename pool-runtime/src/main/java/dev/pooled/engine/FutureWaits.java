package dev.pooled.engine;

import dev.pooled.engine.core.Common;
import dev.pooled.engine.core.Grant;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.KeyForgottenException;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.Rules;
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
    private final StaticInitialiser initialiser;

    FutureWaits(Common<T> common, StaticInitialiser initialiser) {
        this.rules = common.rules;
        this.time = common.environment.time();
        this.scheduler = common.environment.scheduler();
        this.initialiser = initialiser;
    }

    <R> CompletableFuture<R> lease(
            Releaser<T> releaser, long timeout, Function<? super TrackedLease<T>, R> wrap, @Nullable Place<T> unready) {
        long now = time.now();
        LeaseWaiter<T, R> waiter =
                new LeaseWaiter<>(now, Time.after(now, timeout), rules.traceCaller(), releaser, wrap);
        enqueue(waiter, unready);
        return waiter.future;
    }

    <R extends @Nullable Object> CompletableFuture<R> call(
            Releaser<T> releaser, Function<? super T, ? extends CompletionStage<R>> work, @Nullable Place<T> unready) {
        long now = time.now();
        CallWaiter<T, R> waiter =
                new CallWaiter<>(now, Time.after(now, rules.leaseTimeout), rules.traceCaller(), releaser, work);
        enqueue(waiter, unready);
        return waiter.call.result;
    }

    private void enqueue(FutureWaiter<T> waiter, @Nullable Place<T> unready) {
        Group<T> group = waiter.releaser.group;
        Damage damage = group.setup().damage();
        try {
            Group.Joined joined = group.join(waiter, null, unready);
            if (joined != Group.Joined.FORGOTTEN) {
                deliverIfDecided(group, waiter, joined == Group.Joined.SERVED);
                return;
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
        throw new KeyForgottenException(waiter.deadline == Time.NEVER ? Time.NEVER : waiter.deadline - waiter.since);
    }

    private void deliverIfDecided(Group<T> group, FutureWaiter<T> waiter, boolean servedAtOnce) {
        boolean served = servedAtOnce;
        waiter.helper = Thread.currentThread();
        while (!served && initialiser.help(waiter.deadline)) {
            served = waiter.hasOutcome();
        }
        waiter.helper = null;
        if (!served && !scheduler.isRunning()) {
            // No timeout would come, and unlike a thread, a future cannot see to that itself.
            group.withdraw(waiter, group.setup().refusals().noTimer);
            served = true;
        }
        if (served) {
            waiter.run();
        }
    }
}
