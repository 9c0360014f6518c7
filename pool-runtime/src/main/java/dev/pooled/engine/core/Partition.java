package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.PoolOptions;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Time;
import dev.pooled.internal.Counts;
import java.util.Objects;
import java.util.function.Function;

/**
 * A set of interchangeable items and the callers who wait for them.
 *
 * <p>Every change ends in {@link #settle}, which works out from the present state alone what must happen next. No event
 * needs to know whom it helps, so none can forget a waiter.
 */
@UnderLock
final class Partition<T> {
    private final Rules rules;
    private final Time time;
    private final Fitness fitness;
    private final Refusals refusals;
    private final Events events;
    private final Timers timers;
    private final Outbox outbox;
    private final Setup<T> setup;
    private final Stock<T> stock;
    private final Capacity<T> capacity;
    private final WaitQueue<T> waiters = new WaitQueue<>();
    private final Places<T> places;
    private final FactoryCalls<T> calls;
    private final CallTimes<T> times;
    private final Supply<T> supply;
    private final Growth<T> growth;
    private final Dispatcher<T> dispatcher;
    private final Upkeep<T> upkeep;
    private final LeaseWatch<T> leases;
    private final Watchdog<T> watchdog;
    private final Goals goals;
    private final Arrivals<T> arrivals;
    private final Census<T> census;

    /** Whether the present operation is one after which a key's partition is dropped, if nothing is going on. */
    private boolean mayRest = true;

    Partition(Setup<T> setup, Stock<T> stock, Job.Source<T> jobs, Outbox outbox, Runnable tick) {
        this.setup = setup;
        this.stock = stock;
        this.rules = setup.rules();
        this.time = setup.environment().time();
        this.fitness = setup.fitness();
        this.refusals = setup.refusals();
        this.events = setup.events();
        this.outbox = outbox;
        timers = new Timers(setup.environment().scheduler().alarm(tick), stock.upkeep);
        places = new Places<>(setup, stock);
        calls = new FactoryCalls<>(outbox);
        capacity = new Capacity<>(setup, stock, outbox, places, calls);
        times = new CallTimes<>(setup, stock, timers, outbox, calls);
        supply = new Supply<>(fitness, jobs, stock, capacity, places, calls);
        growth = new Growth<>(setup, stock, timers, waiters, calls, times, capacity, supply);
        dispatcher = new Dispatcher<>(setup, timers, outbox, waiters, capacity, supply);
        upkeep = new Upkeep<>(setup, stock, timers, outbox, places, supply, growth);
        leases = new LeaseWatch<>(setup, outbox, places, dispatcher);
        watchdog = new Watchdog<>(setup, jobs, timers, outbox, places, times);
        goals = new Goals(outbox);
        arrivals = new Arrivals<>(setup, outbox, places, calls, times, supply, growth, dispatcher, goals);
        census = new Census<>(setup, stock, outbox, capacity, places, calls, waiters, supply, growth);
    }

    void settle() {
        if (setup.common().closing && !stock.closed) {
            shut();
        }
        if (rules.keyed) {
            boolean inUse = supply.items() > 0 || !goals.isEmpty();
            capacity.keepMin(!stock.forgotten && (inUse || (capacity.keepsMin() && !growth.isFailing())));
        }
        if (supply.isClosed()) {
            dispatcher.refuseUpTo(Long.MAX_VALUE, refusals.closed);
            goals.refuseThoseThatNeedItems(refusals.closed);
        }
        dispatcher.serveIdleItems();
        if (setup.common().suspended && !stock.closed && waiters.size() == 0) {
            supply.retireAll();
        }
        growth.grow();
        goals.settle();
        // Whether a place is still coming depends on other keys and pools, which do not tell this one.
        if (capacity.isShort() && (waiters.hasImpatient() || waiters.size() > rules.maxWaiters || !goals.isEmpty())) {
            timers.lookAgainAtOnce(time.now());
        }
    }

    private void shut() {
        stock.closed = true;
        // The gate shuts first, so that no lease takes an item that the walk has not reached yet.
        dispatcher.refuseUpTo(Long.MAX_VALUE, refusals.closed);
        dispatcher.serveIdleItems();
        supply.retireAll();
        leases.sample(time.now());
        timers.cancelUpkeep();
    }

    /**
     * Called after each operation on a key's partition. Returns whether all but its stock can be dropped. A key that has
     * no place either is forgotten, but not while its back-off holds: its next caller would try again at once.
     */
    boolean rest() {
        boolean due = mayRest;
        mayRest = false;
        if (waiters.size() > 0 || calls.size() > 0 || !goals.isEmpty()) {
            return false;
        }
        if (growth.isFailing() && !stock.closed) {
            timers.lookAgainSoon(time.now());
            return false;
        }
        if (places.taken() == 0) {
            forget();
        } else if (!due
                || census.isExhausted()
                || !watchdog.isResting()
                || dispatcher.watchesExecutor()
                || growth.expected() > 0) {
            return false;
        }
        timers.cancelDeadlines();
        return true;
    }

    private void forget() {
        stock.forgotten = true;
        Objects.requireNonNull(setup.key()).forget();
        capacity.claim(0, 0, 0, false);
        census.count(time.now());
        timers.cancelUpkeep();
    }

    /** Whether a caller must look the key up again. One who comes to a closed pool is refused here like any other. */
    boolean isForgotten() {
        return stock.forgotten && !setup.common().closing;
    }

    /** Does whatever is due because time has passed, and asks for the next tick. */
    void tick() {
        long now = time.now();
        mayRest = true;
        int overdue = calls.count(FactoryCall.Status.OVERDUE);
        int slowCreations = calls.count(Step.CREATE, FactoryCall.Status.SLOW);
        times.expire(now, arrivals::overran);
        watchdog.lookIfDue(now);
        upkeep.sweepIfDue(now);
        if (waiters.size() > 0 || !goals.isEmpty() || rules.sharesPlaces) {
            leases.sampleIfDue(now);
        }
        // Nobody times out beside an idle item.
        settle();
        if (calls.count(FactoryCall.Status.OVERDUE) > overdue || capacity.isShort()) {
            refuseImpatient();
        }
        if (calls.count(Step.CREATE, FactoryCall.Status.SLOW) > slowCreations || capacity.isShort()) {
            // They were let in because new items used to come quickly.
            dispatcher.refuseBeyond(mostWaiters(), refusals.tooManyWaiters);
        }
        timers.watch(dispatcher.expire(now, () -> census.timeouts(now, "an item", true)), now);
        timers.watch(
                goals.expire(now, goal -> census.timeouts(now, goal.name, false).apply(goal.since)), now);
        settle();
        boolean exhausted = !supply.isClosed() && census.isStillExhausted(now);
        if (waiters.size() > 0 || !goals.isEmpty() || exhausted || capacity.isCalled()) {
            timers.lookAgainSoon(now);
        }
    }

    private void refuseImpatient() {
        dispatcher.refuseImpatient(growth.servableWithoutRelease(true), refusals.tooManyWaiters);
    }

    private long mostWaiters() {
        return rules.maxWaiters == PoolOptions.UNLIMITED
                ? Long.MAX_VALUE
                : (long) rules.maxWaiters + growth.servableWithoutRelease(false);
    }

    /** Makes all state agree again after an error cut an operation short. It may itself be cut short, and run again. */
    void repair() {
        capacity.repair();
        dispatcher.repair();
        supply.repair();
        times.repair();
        tick();
        outbox.report(() -> events.warn(
                "an error, such as a full stack or heap, cut an operation short; any item it held is replaced", null));
    }

    // Callers

    /** Queues a caller. Returns false if they have their outcome already. */
    boolean join(Waiter<T> waiter) {
        waiters.add(waiter);
        return admit(waiter, true, waiter.since);
    }

    boolean rejoin(Waiter<T> waiter, Waiter<T> earlier) {
        waiters.restore(waiter, earlier.ticket);
        return admit(waiter, false, time.now());
    }

    private boolean admit(Waiter<T> waiter, boolean isNew, long now) {
        settle();
        if (waiter.queued && leases.sampleIfDue(now)) {
            settle();
        }
        if (!waiter.queued) {
            return false;
        }
        if (isNew && waiters.size() > (waiter.waitsForHolders ? mostWaiters() : growth.servableWithoutRelease(true))) {
            withdraw(waiter, refusals.tooManyWaiters);
        } else if (now >= waiter.deadline) {
            withdraw(waiter, census.timeouts(now, "an item", true).apply(waiter.since));
            if (census.isExhausted()) {
                timers.lookAgainSoon(now);
            }
        } else {
            watch(waiter.deadline, now);
            waiter.waiting = true;
        }
        return waiter.waiting;
    }

    private void watch(long deadline, long now) {
        if (deadline == Time.NEVER) {
            timers.lookAgainSoon(now);
        } else {
            timers.watch(deadline, now);
        }
    }

    void withdraw(Waiter<T> waiter, Refusal refusal) {
        if (waiter.queued) {
            dispatcher.refuse(waiter, refusal);
            settle();
        }
    }

    void abandon(Waiter<T> waiter) {
        Grant<T> grant = waiter.grant;
        if (waiter.queued) {
            waiters.remove(waiter);
        } else if (grant != null) {
            dispatcher.takeBackUnused(grant.place, grant.turn);
        }
        settle();
    }

    /** Takes over an item that a caller could not make ready. The caller joins the queue next, which settles. */
    void check(Place<T> place, long turn) {
        if (places.takeBack(place, turn)) {
            supply.check(place, Integer.MAX_VALUE);
        }
    }

    void reset(Place<T> place, long turn) {
        if (places.takeBack(place, turn)) {
            supply.reset(place);
            settle();
        }
    }

    void wakeWatchdog() {
        watchdog.wake(time.now());
    }

    boolean discard(Place<T> place, long turn, DestroyReason reason) {
        if (!places.takeBack(place, turn)) {
            return false;
        }
        supply.destroy(place, reason);
        settle();
        return true;
    }

    // Factory calls

    boolean beginStep(FactoryCall<T> call, Step step, long now) {
        return times.beginStep(call, step, now);
    }

    boolean beginPreparing(FactoryCall<T> call) {
        if (call.purpose == Step.CHECK) {
            fitness.endTrust();
        }
        call.preparing = true;
        return call.isWanted();
    }

    boolean endStep(FactoryCall<T> call) {
        return times.endStep(call);
    }

    boolean created(FactoryCall<T> call, T item, long expiresAt) {
        boolean isNew = places.fill(call.place, item, expiresAt);
        if (isNew) {
            times.endStep(call);
            call.stoppedEarly = false;
        }
        return isNew;
    }

    void ended(FactoryCall<T> call, Outcome outcome) {
        // Checks and resets come with every lease, and would have the partition made anew each time.
        mayRest |= call.purpose == Step.CREATE || call.purpose == Step.DESTROY;
        arrivals.ended(call, outcome);
        if (call.purpose == Step.CREATE && outcome instanceof Outcome.Ready ready) {
            upkeep.schedule(ready.at());
        }
        settle();
    }

    /** Whether there is one waiter, and one check on its way to them. */
    boolean isOneCheckAway() {
        return waiters.size() == 1 && calls.count(Step.CHECK, FactoryCall.Status.ON_TIME) == 1;
    }

    // The pool as a whole

    Counts count() {
        if (leases.collectDropped()) {
            settle();
        }
        return census.count(time.now());
    }

    void resized() {
        capacity.readBounds();
        settle();
        refuseImpatient();
    }

    void retryCreation() {
        growth.tryOnceMore();
        settle();
    }

    Goal pursue(Function<Aims<T>, Goal> aim) {
        Goal goal = aim.apply(new Aims<>(setup, stock, timers, capacity, places, calls, supply, growth, goals));
        goals.add(goal);
        settle();
        if (!goal.hasEnded()) {
            watch(goal.deadline, goal.since);
            goal.waiting = true;
        }
        return goal;
    }
}
