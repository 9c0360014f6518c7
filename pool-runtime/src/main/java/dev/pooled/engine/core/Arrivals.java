package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.event.Events;

/** What follows when a factory call overruns or ends. */
@UnderLock
final class Arrivals<T> {
    private final Events events;
    private final Refusals refusals;
    private final Outbox outbox;
    private final Places<T> places;
    private final FactoryCalls<T> calls;
    private final CallTimes<T> times;
    private final Supply<T> supply;
    private final Growth<T> growth;
    private final Dispatcher<T> dispatcher;
    private final Goals goals;

    Arrivals(
            Setup<T> setup,
            Outbox outbox,
            Places<T> places,
            FactoryCalls<T> calls,
            CallTimes<T> times,
            Supply<T> supply,
            Growth<T> growth,
            Dispatcher<T> dispatcher,
            Goals goals) {
        this.events = setup.events();
        this.refusals = setup.refusals();
        this.outbox = outbox;
        this.places = places;
        this.calls = calls;
        this.times = times;
        this.supply = supply;
        this.growth = growth;
        this.dispatcher = dispatcher;
        this.goals = goals;
    }

    void ended(FactoryCall<T> call, Outcome outcome) {
        if (call.hasEnded()) {
            return;
        }
        Place<T> place = call.place;
        if (call.purpose == Step.DESTROY) {
            // Before the call ends, or a repair would find an item to destroy again.
            places.empty(place);
        }
        calls.end(call);
        if (call.isWanted() && outcome instanceof Outcome.Ready ready) {
            welcome(call, ready.at());
            return;
        }
        supply.giveUp(place, call.reason);
        // A failure counts even if a clear has come since, as from a listener that heard of it.
        if (call.purpose == Step.CREATE && outcome instanceof Outcome.Failed failure) {
            if (call.overrun == null) {
                recordFailure(call, failure);
            }
            answerWaiters(call, failure);
        }
    }

    private void welcome(FactoryCall<T> call, long now) {
        Place<T> place = call.place;
        if (call.purpose == Step.RESET) {
            place.since = now;
            dispatcher.makeIdle(place);
            return;
        }
        place.checkedAt = now;
        times.succeeded(call, now);
        if (call.purpose == Step.CREATE) {
            place.since = now;
            growth.succeeded();
            events.outageEnded();
        }
        dispatcher.offer(place, now);
    }

    /** Called for a call that was still wanted when it ran out of time. */
    void overran(FactoryCall<T> call, Outcome.Failed failure) {
        Throwable timeout = failure.cause();
        boolean isNew = call.purpose == Step.CREATE;
        if (failure.step() == Step.CREATE) {
            call.reason = DestroyReason.CREATION_TIMEOUT;
        } else if (failure.step() == Step.CHECK) {
            outbox.report(() -> events.preparationFailed(timeout, isNew));
        } else {
            outbox.report(
                    () -> events.warn(failure.step().methods + " is overdue, and keeps its place under max", timeout));
        }
        // One that was stuck says nothing of a backend that has served a later one.
        if (isNew && call.status != FactoryCall.Status.STUCK) {
            outbox.report(() -> events.creationFailed(timeout));
            // Waiters are not failed yet: this call may hang for good, while the next attempt would succeed.
            call.overrun = failure;
            recordFailure(call, failure);
        }
    }

    private void recordFailure(FactoryCall<T> creation, Outcome.Failed failure) {
        growth.failed(creation, failure);
        if (supply.spare() < 0) {
            goals.refuseThoseThatNeedItems(refusals.creationFailed(failure));
        }
    }

    /** Passes a failure on to those who waited for that attempt, unless they have something else to hope for. */
    private void answerWaiters(FactoryCall<T> creation, Outcome.Failed failure) {
        if (!failure.worthRetrying() && !growth.hasHope()) {
            dispatcher.refuseUpTo(creation.lastTicket, refusals.creationFailed(failure));
        }
        dispatcher.refuseImpatient(growth.servableWithoutRelease(true), refusals.tooManyWaiters);
    }
}
