package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Time;

/** What follows when a factory call overruns or ends. */
@UnderLock
final class Arrivals<T> {
    private final Time time;
    private final Events events;
    private final Refusals refusals;
    private final Outbox outbox;
    private final Places<T> places;
    private final FactoryCalls<T> calls;
    private final Backoff backoff;
    private final Supply<T> supply;
    private final Dispatcher<T> dispatcher;
    private final Upkeep<T> upkeep;
    private final Goals goals;

    /** Items that were created and made ready. */
    private long admitted;

    Arrivals(
            Setup<T> setup,
            Outbox outbox,
            Places<T> places,
            FactoryCalls<T> calls,
            Backoff backoff,
            Supply<T> supply,
            Dispatcher<T> dispatcher,
            Upkeep<T> upkeep,
            Goals goals) {
        this.time = setup.environment().time();
        this.events = setup.events();
        this.refusals = setup.refusals();
        this.outbox = outbox;
        this.places = places;
        this.calls = calls;
        this.backoff = backoff;
        this.supply = supply;
        this.dispatcher = dispatcher;
        this.upkeep = upkeep;
        this.goals = goals;
    }

    long admitted() {
        return admitted;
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
            place.checkedAt = ready.at();
            if (call.purpose == Step.CREATE) {
                admit(ready.at());
            }
            dispatcher.offer(place);
            return;
        }
        supply.giveUp(place, call.reason);
        if (call.purpose == Step.CREATE && call.isWanted() && outcome instanceof Outcome.Failed failure) {
            recordFailure(call, failure);
            answerWaiters(call, failure);
        } else if (call.overrun != null) {
            answerWaiters(call, call.overrun);
        }
    }

    private void admit(long now) {
        admitted++;
        backoff.succeeded();
        events.outageEnded();
        upkeep.schedule(now);
    }

    /** Called for a call that was still wanted when it ran out of time. */
    void overran(FactoryCall<T> call, Outcome.Failed failure) {
        Throwable timeout = failure.cause();
        if (failure.step() == Step.DESTROY) {
            outbox.report(() -> events.warn("destroy is overdue, and keeps its place under max", timeout));
        } else if (failure.step() == Step.CHECK) {
            outbox.report(() -> events.preparationFailed(timeout));
        } else {
            call.reason = DestroyReason.CREATION_TIMEOUT;
        }
        if (call.purpose == Step.CREATE) {
            outbox.report(() -> events.creationFailed(timeout));
            // Waiters are not failed yet: this call may be stuck for good, while the next attempt would succeed.
            call.overrun = failure;
            recordFailure(call, failure);
        }
    }

    private void recordFailure(FactoryCall<T> creation, Outcome.Failed failure) {
        backoff.failed(failure, creation.failuresBefore, time.now());
        if (supply.spare() < 0) {
            goals.refuseThoseThatNeedItems(refusals.creationFailed(failure));
        }
    }

    /** Passes a failure on to those who waited for that attempt, unless they have something else to hope for. */
    private void answerWaiters(FactoryCall<T> creation, Outcome.Failed failure) {
        if (!supply.hasHope()) {
            dispatcher.refuseUpTo(creation.lastTicket, refusals.creationFailed(failure));
        }
        dispatcher.refuseImpatient(refusals.tooManyWaiters);
    }
}
