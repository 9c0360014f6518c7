package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.PoolClosedException;
import dev.pooled.PoolOptions;
import dev.pooled.engine.core.FactoryCall.Status;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.event.SeenLease;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Gate;
import dev.pooled.engine.slot.Slot;
import dev.pooled.internal.Counts;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The slow path of one partition: it matches items to the callers who wait, and keeps the gate true to the queue.
 *
 * <p>Each event records its facts and ends in {@link #settle}, which works out from the present state alone what must
 * happen next. No event needs to know whom it helps, so none can forget a waiter.
 */
@UnderLock
final class Dispatcher<T> {
    /** Making a dispatcher anew walks the places, and beside more than these it saves little memory. */
    private static final int MOST_PLACES_AT_REST = 16;

    private final Partition<T> partition;
    private final PoolContext<T> pool;
    private final Rules rules;
    private final Time time;
    private final Fitness fitness;
    private final Gate<ThreadWaiter<T>> gate;
    private final Events events;
    private final Refusals refusals;
    private final Stock stock;
    private final Health health;
    private final Outbox outbox;
    private final WaitQueue<T> waiters;
    private final ExecutorWatch executorWatch;
    final Calls<T> calls;
    final Inventory<T> inventory;
    final Upkeep<T> upkeep;
    private final SoftLimit<T> softLimit;
    private final Growth<T> growth;
    private final Goals<T> goals;
    private final Census<T> census;

    /** Whether the present operation is one after which a key's dispatcher is dropped, if nothing is going on. */
    private boolean mayRest = true;

    /** The {@code maxWaiters} under which the latest waiter was let in. A lower one is only for those who come later. */
    private int admittedUnder;

    Dispatcher(Partition<T> partition, Stock stock, Job.Source<T> jobs) {
        this.partition = partition;
        this.stock = stock;
        pool = partition.pool;
        rules = pool.rules;
        time = pool.time;
        fitness = partition.fitness;
        gate = partition.gate;
        events = partition.events;
        refusals = partition.refusals;

        outbox = stock.outbox;
        waiters = new WaitQueue<>(outbox, stock.lastTicket);
        executorWatch = new ExecutorWatch(time, outbox);
        calls = new Calls<>(rules, fitness, stock);
        health = calls.health;
        inventory = new Inventory<>(partition, stock, calls, jobs);
        softLimit = new SoftLimit<>(partition, stock, waiters, calls, inventory);
        growth = new Growth<>(partition, stock, waiters, calls, inventory, softLimit);
        upkeep = new Upkeep<>(partition, stock, health, inventory, jobs);
        goals = new Goals<>(partition, stock, calls, inventory);
        census = new Census<>(partition, stock, waiters, calls, inventory, growth, softLimit);
    }

    void settle() {
        if (pool.closing) {
            shut();
        }
        if (rules.keyed) {
            stock.removed &= waiters.size() == 0;
            boolean inUse = inventory.items() > 0 || !goals.isEmpty() || (inventory.keepsMin && !health.isDown());
            inventory.keepsMin = inUse
                    && !stock.forgotten
                    && !stock.removed
                    && !(stock.unusedSince != Time.NEVER && upkeep.isUnused(time.now()));
        }
        serveIdleItems();
        if (pool.suspended
                && !stock.closed
                && waiters.size() == 0
                && inventory.usable() + calls.wanted(Step.CREATE) > 0) {
            inventory.retireAll();
        }
        growth.grow();
        inventory.releaseHeldBack();
        goals.settle();
        // Whether a place is still coming depends on other keys and pools, which do not tell this one.
        if (inventory.isShort()
                && (waiters.hasImpatient() || waiters.size() > maxWaitersOfLine() || !goals.isEmpty())) {
            outbox.lookAgainAtOnce(time.now());
        }
    }

    private void shut() {
        boolean isNews = !stock.closed;
        stock.closed = true;
        waiters.refuseUpTo(Long.MAX_VALUE, refusals.closed);
        goals.refuseThoseThatNeedItems(refusals.closed);
        executorWatch.hurry(rules.closeTimeout);

        if (isNews) {
            // The gate shuts first, so that no lease takes an item that the walk has not reached yet.
            serveIdleItems();
            inventory.retireAll();
            upkeep.sample(time.now());

            outbox.upkeep.cancel();
            upkeep.schedule(time.now());
        }
    }

    // Matching items to waiters

    private void serveIdleItems() {
        inventory.destroyEvicted();
        while (wantsIdleItem()) {
            Place<T> place = partition.idle.reserve();
            if (place == null) {
                // The gate is written before the last look, also if only the first waiter has changed:
                // a release that saw the old one may have left its item for that one to fetch.
                updateGate();
                place = partition.idle.reserve();
            }
            place = place == null && inventory.shelved() > 0 && wantsShelvedItem() ? inventory.unshelve() : place;
            if (place == null) {
                return;
            }
            Waiter<T> first = waiters.first();
            long now = fitness.now();
            if (whyUnwanted(place, now) != null) {
                offer(place, now);
            } else if (!softLimit.isReserved(first) && inventory.yields(first)) {
                inventory.destroy(place, DestroyReason.EVICTED);
            } else if (first == null || softLimit.isExceededFor(first) || !fitness.needsCheck(place, now)) {
                offer(place, now);
            } else if (!needsMoreChecks() && softLimit.isExceededFor(null)) {
                inventory.shelve(place);
            } else if (!needsMoreChecks()) {
                inventory.makeIdle(place);
                break;
            } else if (fitness.checksInline() && first instanceof ThreadWaiter && !isSuspect(first)) {
                grant(first, place, Slot.TO_CHECK, now);
            } else {
                inventory.check(place, waiters.size());
            }
        }
        updateGate();
    }

    /** Checks then go to the workers, where they can be timed and raced against a new item. */
    private boolean isSuspect(Waiter<T> first) {
        return health.checksFail(first) || calls.count(Step.CHECK, Status.SLOW) > 0;
    }

    private boolean wantsIdleItem() {
        return isBarred() || waitersWantItem();
    }

    /** Where nobody can pass the queue, those whose checks are under way have no use for another item. */
    private boolean waitersWantItem() {
        return rules.alwaysQueues ? needsMoreChecks() : waiters.size() > 0;
    }

    private boolean wantsShelvedItem() {
        return inventory.isAboveMax() || (needsMoreChecks() && softLimit.mayUnshelve());
    }

    /** Whether an item that comes back may have to go elsewhere than to the next caller. */
    private boolean isBarred() {
        return inventory.isAboveMax() || inventory.isCalled() || softLimit.isExceededFor(null);
    }

    /** Each waiter calls for one check, and all of them for one more as a probe, if any is slow. */
    private boolean needsMoreChecks() {
        int probes = waiters.size() > 0 && calls.count(Step.CHECK, Status.SLOW) > 0 ? 1 : 0;
        return waiters.size() + probes > calls.countedOn(Step.CHECK);
    }

    private void updateGate() {
        boolean barred = stock.closed || isBarred();
        boolean strict = barred || rules.fair || rules.alwaysQueues || waiters.hasFutures() || waiters.ranked() > 0;
        // A tryLease that was passed would be waiting for a holder.
        ThreadWaiter<T> passable =
                !strict && waiters.first() instanceof ThreadWaiter<T> first && first.waitsForHolders ? first : null;
        if (passable != null && !passable.hasHadGrace()) {
            ThreadWaiter<T> before = gate.overtakable();
            // Whoever finds the line empty is first from the moment that they came.
            long now = before == null && waiters.size() == 1 ? passable.since : time.now();
            if (passable.beginGrace(now, waiters.size(), inventory.items() - inventory.shelved(), before)) {
                outbox.lookAgainAtOnce(now);
            }
        }
        gate.setContended(barred || waitersWantItem(), passable);
    }

    /** Finds a use for a reserved place whose item needs no further check. */
    private void offer(Place<T> place, long now) {
        Waiter<T> first = waiters.first();
        DestroyReason unwanted = whyUnwanted(place, now);
        if (unwanted != null) {
            inventory.destroy(place, unwanted);
        } else if (softLimit.isExceededFor(first)) {
            inventory.shelve(place);
        } else if (first == null) {
            inventory.makeIdle(place);
        } else {
            grant(first, place, Slot.TO_LEASE, now);
        }
    }

    private @Nullable DestroyReason whyUnwanted(Place<T> place, long now) {
        return inventory.isAboveMax() ? DestroyReason.RESIZED : fitness.whyUnfit(place, now);
    }

    private void grant(Waiter<T> waiter, Place<T> place, long purpose, long now) {
        Grant<T> grant = new Grant<>(place);
        executorWatch.watch(waiter);
        // A future is given the grant itself, and never reads the place.
        place.setHolder(waiter.holder(), place.word + purpose - Slot.TO_RESERVE, !(waiter instanceof ThreadWaiter));
        grant.turn = place.tryLend(purpose);
        if (grant.turn == Slot.NONE) {
            inventory.destroy(place, DestroyReason.CLEARED);
            return;
        }
        // No call until the waiter has the grant: a repair would not know whose the lease is.
        if (waiter.trace != null) {
            place.takenBy = waiter.trace;
        }

        waiter.grant = grant;
        if (waiter.gone) {
            place.dropped = grant.turn;
            place.damage.found = true;
        }
        if (!(waiter instanceof ThreadWaiter)) {
            // Like any lease of an idle item, a hand-over is not worth a reading of the clock. One after a hook is.
            partition.beginLease(place, grant.turn, now == Fitness.UNREAD ? now : time.now());
            stock.turnsWithoutLease++;
        }
        softLimit.served(waiter);
        waiters.dismiss(waiter);
        partition.idle.noteTaken(grant.turn);
    }

    // What callers do

    Partition.Joined join(Waiter<T> waiter, @Nullable Waiter<T> earlier, @Nullable Place<T> unready, long now) {
        if (isForgotten()) {
            return Partition.Joined.FORGOTTEN;
        }
        if (unready != null && inventory.takeBack(unready, unready.word)) {
            inventory.check(unready, Integer.MAX_VALUE);
            if (unready.call != null && unready.checkBegun != null) {
                calls.beginStep(unready.call, Step.CHECK, now);
            }
        }
        if (earlier == null) {
            waiters.add(waiter);
        } else {
            waiters.restore(waiter, earlier.ticket);
        }
        if (rules.keyed) {
            stock.unusedSince = Time.NEVER;
        }
        settle();
        if (waiter.queued && upkeep.sampleIfDue(now)) {
            settle();
        }
        if (waiter.queued && softLimit.hurry(now)) {
            settle();
        }
        refuseIfLimitIsClosed();
        if (!waiter.queued) {
            return Partition.Joined.SERVED;
        }
        if (earlier == null
                && waiters.size()
                        > (waiter.waitsForHolders
                                ? mostWaiters(rules.maxWaiters)
                                : growth.servableWithoutRelease(true))) {
            withdraw(waiter, refusals.tooManyWaiters);
        } else if (now >= waiter.deadline) {
            withdraw(waiter, census.timeouts(now, "an item", true).apply(waiter.since));
            if (census.exhaustion.isRunning()) {
                outbox.lookAgainSoon(now);
            }
        } else {
            if (admittedUnder != rules.maxWaiters && earlier == null && waiter.waitsForHolders) {
                admittedUnder = rules.maxWaiters;
            }
            watch(waiter.deadline, now);
            softLimit.joined(waiter, now);
            if (waiters.size() > stock.peakQueued) {
                stock.peakQueued = waiters.size();
            }
            waiter.waiting = true;
            return waiters.size() > calls.count(Step.CHECK, Status.ON_TIME)
                    ? Partition.Joined.WAITING
                    : waiters.size() == 1 ? Partition.Joined.ALONE_ONE_CHECK_AWAY : Partition.Joined.ONE_CHECK_AWAY;
        }
        return Partition.Joined.SERVED;
    }

    private int maxWaitersOfLine() {
        return Math.max(admittedUnder, rules.maxWaiters);
    }

    private long mostWaiters(int maxWaiters) {
        return maxWaiters == PoolOptions.UNLIMITED
                ? Long.MAX_VALUE
                : (long) maxWaiters + growth.servableWithoutRelease(false);
    }

    private void watch(long deadline, long now) {
        if (deadline == Time.NEVER) {
            outbox.lookAgainSoon(now);
        } else {
            outbox.watch(deadline, now);
        }
    }

    void withdraw(Waiter<T> waiter, Refusal refusal) {
        if (waiter.queued) {
            waiters.refuse(waiter, refusal);
            settle();
        }
    }

    void abandon(Waiter<T> waiter) {
        Grant<T> grant = waiter.grant;
        if (waiter.queued) {
            waiters.remove(waiter);
        } else if (grant != null) {
            inventory.takeBackUnused(grant.place, grant.turn);
        }
        settle();
    }

    void reset(Place<T> place, long turn) {
        if (inventory.takeBack(place, turn)) {
            inventory.reset(place);
            settle();
        }
    }

    boolean discard(Place<T> place, long turn, DestroyReason reason) {
        if (!inventory.takeBack(place, turn)) {
            return false;
        }
        if (reason == DestroyReason.NOT_READY) {
            health.checkFailed(time.now());
        }
        inventory.destroy(place, reason);
        settle();
        return true;
    }

    // What factory calls do

    void ended(FactoryCall<T> call, Outcome outcome) {
        // Checks and resets come with every lease, and would have the dispatcher made anew each time.
        if (call.purpose == Step.CREATE || call.purpose == Step.DESTROY) {
            mayRest = true;
        }
        if (!call.hasEnded()) {
            if (call.purpose == Step.DESTROY) {
                // Before the call ends, or a repair would find an item to destroy again.
                inventory.empty(call.place);
            }
            calls.end(call);
            if (call.isWanted() && outcome instanceof Outcome.Ready ready) {
                welcome(call, ready.at());
            } else {
                inventory.giveUp(call.place, call.reason);
                // A failure counts even if a clear has come since, as from a listener that heard of it.
                if (outcome instanceof Outcome.Failed failure) {
                    failed(call, failure);
                }
            }
        }
        if (call.purpose == Step.CREATE && outcome instanceof Outcome.Ready ready) {
            upkeep.schedule(ready.at());
            softLimit.schedule();
        }
        settle();
        if (rules.keyed && call.purpose == Step.CREATE) {
            census.countLeasesOfAllKeys();
        }
    }

    private void welcome(FactoryCall<T> call, long now) {
        Place<T> place = call.place;
        if (call.purpose == Step.RESET) {
            // One that only undid a check was no use of the item.
            place.since = inventory.checkActivates() ? place.since : now;
            inventory.makeIdle(place);
            return;
        }
        if (call.resetsNewItem) {
            admit();
            inventory.makeIdle(place);
            return;
        }
        place.checkedAt = now;
        calls.succeeded(call, now);
        boolean mustReset =
                inventory.checkActivates() && (waiters.size() == 0 || softLimit.isExceededFor(waiters.first()));
        if (call.purpose == Step.CREATE) {
            place.since = now;
            if (mustReset) {
                inventory.resetNewItem(call);
                return;
            }
            admit();
        }
        if (mustReset) {
            inventory.reset(place);
        } else {
            offer(place, now);
        }
    }

    private void admit() {
        stock.admitted++;
        health.creationSucceeded();
        pool.failureOfAnyKey = null;
        events.outageEnded();
    }

    private void failed(FactoryCall<T> call, Outcome.Failed failure) {
        if (call.purpose != Step.CREATE) {
            health.checkFailed(time.now());
            return;
        }
        if (call.overrun == null) {
            recordFailure(call, failure);
        }
        // It is the answer to those who waited for that attempt, unless they have something else to hope for.
        if (!failure.worthRetrying() && health.isDown() && inventory.usable() + calls.countedOn(Step.CREATE) == 0) {
            waiters.refuseUpTo(call.lastTicket, refusals.creationFailed(failure));
        }
        refuseImpatient();
    }

    /** Called for a call that was still wanted when it ran out of time. */
    private void overran(FactoryCall<T> call, Outcome.Failed failure) {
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
        if (isNew && call.status != Status.STUCK) {
            outbox.report(() -> events.creationFailed(timeout));
            // Waiters are not failed yet: this call may hang for good, while the next attempt would succeed.
            call.overrun = failure;
            recordFailure(call, failure);
        }
    }

    private void recordFailure(FactoryCall<T> creation, Outcome.Failed failure) {
        health.creationFailed(failure, creation.failuresBefore, time.now());
        pool.failureOfAnyKey = rules.keyed ? failure.cause() : null;
        if (inventory.spare() < 0) {
            goals.refuseThoseThatNeedItems(refusals.creationFailed(failure));
        }
    }

    // What time does

    /** Does whatever is due because time has passed, and asks for the next tick. */
    void tick() {
        long now = time.now();
        mayRest = true;
        int overdue = calls.count(Status.OVERDUE);
        int slowCreations = calls.count(Step.CREATE, Status.SLOW);
        calls.expire(now, this::overran);
        upkeep.lookAtCallersIfDue(now);
        upkeep.sweepIfDue(now);
        if (waiters.size() > 0 || !goals.isEmpty() || rules.sharesPlaces) {
            upkeep.sampleIfDue(now);
        }
        softLimit.tick(now);
        // Nobody times out beside an idle item.
        settle();
        refuseIfLimitIsClosed();
        if (calls.count(Status.OVERDUE) > overdue || inventory.isShort()) {
            refuseImpatient();
        }
        if (calls.count(Step.CREATE, Status.SLOW) > slowCreations || inventory.isShort()) {
            // They were let in because new items used to come quickly.
            waiters.refuseBeyond(mostWaiters(maxWaitersOfLine()), refusals.tooManyWaiters);
        }
        if (waiters.hasOverdue(now)) {
            waiters.refuseOverdue(now, census.timeouts(now, "an item", true));
        }
        if (waiters.first() instanceof ThreadWaiter<T> first && first.sleepsThroughGrace(now)) {
            outbox.lookAgainAtOnce(now);
        }
        outbox.watch(
                Math.min(waiters.nextDeadline(), Math.min(executorWatch.expire(now), goals.expire(now, census))), now);
        settle();
        boolean exhausted = !stock.closed && census.isStillExhausted(now);
        if (waiters.size() > 0 || !goals.isEmpty() || exhausted || inventory.isCalled()) {
            outbox.lookAgainSoon(now);
        }
    }

    /** After the pool has lost some of its means, sends away each {@code tryLease} that would now wait for a holder. */
    private void refuseImpatient() {
        if (waiters.hasImpatient()) {
            waiters.refuseImpatient(growth.servableWithoutRelease(true), refusals.tooManyWaiters);
        }
    }

    private void refuseIfLimitIsClosed() {
        if (inventory.isShort()
                && inventory.usable() + calls.countedOn(Step.CREATE) == 0
                && Objects.requireNonNull(pool.total).terms().failure() instanceof PoolClosedException closed) {
            waiters.refuseUpTo(Long.MAX_VALUE, refusals.limitFailed(closed));
            settle();
        }
    }

    // What is done to the pool as a whole

    Counts count() {
        if (upkeep.collectDropped()) {
            settle();
        }
        return census.count(time.now());
    }

    List<SeenLease> leases() {
        if (upkeep.collectDropped()) {
            settle();
        }
        return census.leases(time.now());
    }

    /** A tick does whatever has become due under the new options. */
    void reconfigured() {
        inventory.readBounds();
        upkeep.readRules();
        tick();
        refuseImpatient();
    }

    void retryCreation() {
        growth.trial = health.hasFailed() && calls.wanted(Step.CREATE) == 0;
        settle();
    }

    boolean pursue(Goal goal) {
        if (goal.kind == Goal.Kind.FILL && isForgotten()) {
            return false;
        }
        goals.add(goal);
        settle();
        if (!goal.hasEnded()) {
            watch(goal.deadline, goal.since);
            goal.waiting = true;
        }
        return true;
    }

    /** Makes all state agree again after an error cut an operation short. It may itself be cut short, and run again. */
    void repair() {
        waiters.repair();
        inventory.repair();
        reconfigured();
        outbox.report(() -> events.warn(
                "an error, such as a full stack or heap, cut an operation short; any item it held is replaced", null));
    }

    // The end of a key

    /** Whether a caller must look the key up again. One who comes to a closed pool is refused here like any other. */
    private boolean isForgotten() {
        return stock.forgotten && !pool.closing;
    }

    /**
     * Called after each operation on a key's partition. Returns whether all but its stock can be dropped. A key that has
     * no place either is forgotten, but not while its backend is down: its next caller would try again at once.
     */
    boolean rest() {
        census.countWaitersOfAllKeys();
        boolean due = mayRest;
        mayRest = false;
        if (waiters.size() > 0 || calls.size() > 0 || !goals.isEmpty()) {
            return false;
        }
        if (health.isDown() && !stock.closed) {
            outbox.lookAgainSoon(time.now());
            return false;
        }
        if (inventory.taken() == 0) {
            stock.forgotten = true;
            Objects.requireNonNull(partition.key).forget();
            inventory.claim(0, 0, 0, false);
            census.count(time.now());
            outbox.upkeep.cancel();
        } else if (!due
                // Its sweeps then run on the deadlines' alarm.
                || stock.closed
                || inventory.places().size() > MOST_PLACES_AT_REST
                || census.exhaustion.isRunning()
                || upkeep.watchesCallers()
                || !executorWatch.isEmpty()
                || inventory.expected() > 0
                || health.checkFailedLately(time::now)
                || !softLimit.isResting()) {
            return false;
        }
        outbox.cancelDeadlines();
        stock.lastTicket = waiters.lastTicket();
        stock.checkTook = health.checkTook;
        stock.creationTook = health.creationTook;

        return true;
    }
}
