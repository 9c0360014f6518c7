package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Gate;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.engine.slot.Slot;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Matches the items that are free to the callers who wait, and keeps the gate true to the queue. */
@UnderLock
final class Dispatcher<T> {
    private final Rules rules;
    private final Time time;
    private final Fitness fitness;
    private final Gate<ThreadWaiter<T>> gate;
    private final IdleSlots<Place<T>> idle;
    private final Events events;
    private final Timers timers;
    private final Outbox outbox;
    private final WaitQueue<T> waiters;
    private final Supply<T> supply;
    private final Capacity<T> capacity;
    private final ExecutorWatch executorWatch;

    Dispatcher(
            Setup<T> setup,
            Timers timers,
            Outbox outbox,
            WaitQueue<T> waiters,
            Capacity<T> capacity,
            Supply<T> supply) {
        this.capacity = capacity;
        this.rules = setup.rules();
        this.time = setup.environment().time();
        this.fitness = setup.fitness();
        this.gate = setup.gate();
        this.idle = setup.idle();
        this.events = setup.events();
        this.timers = timers;
        this.outbox = outbox;
        this.waiters = waiters;
        this.supply = supply;
        this.executorWatch = new ExecutorWatch(time, outbox);
    }

    void serveIdleItems() {
        for (Place<T> evicted = capacity.nextEvicted(); evicted != null; evicted = capacity.nextEvicted()) {
            supply.destroy(evicted, DestroyReason.EVICTED);
        }
        // The gate is written before every look for an idle slot, also after the first waiter changes: a release that
        // saw the old one may have left its item for that one to fetch.
        for (updateGate(); wantsIdleItem(); updateGate()) {
            Place<T> place = idle.reserve();
            if (place == null) {
                return;
            }
            Waiter<T> first = waiters.first();
            long now = fitness.now();
            if (whyUnwanted(place, now) != null) {
                offer(place, now);
            } else if (capacity.yields()) {
                supply.destroy(place, DestroyReason.EVICTED);
            } else if (first == null || !fitness.needsCheck(place, now)) {
                offer(place, now);
            } else if (!needsMoreChecks()) {
                makeIdle(place);
                return;
            } else if (fitness.checksInline() && first instanceof ThreadWaiter) {
                grant(first, place, Slot.TO_CHECK);
            } else {
                supply.check(place, waiters.size());
            }
        }
    }

    private boolean wantsIdleItem() {
        return supply.isAboveMax()
                || capacity.isCalled()
                || (rules.alwaysQueues ? needsMoreChecks() : waiters.size() > 0);
    }

    private boolean needsMoreChecks() {
        return supply.needsCheckFor(waiters.size());
    }

    private void updateGate() {
        boolean barred = supply.isClosed() || supply.isAboveMax() || capacity.isCalled();
        boolean strict = barred || rules.fair || rules.alwaysQueues || waiters.hasFutures();
        ThreadWaiter<T> passable = !strict && waiters.first() instanceof ThreadWaiter<T> first ? first : null;
        if (passable != null && !passable.hasHadTurn()) {
            ThreadWaiter<T> before = gate.overtakable();
            // Whoever finds the line empty is first from the moment that they came.
            long now = before == null && waiters.size() == 1 ? passable.since : time.now();
            if (passable.beginTurn(now, waiters.size(), supply.items(), before)) {
                timers.lookAgainAtOnce(now);
            }
        }
        gate.setContended(barred || waiters.size() > 0, passable);
    }

    /** Finds a use for a reserved place whose item needs no further check. */
    void offer(Place<T> place, long now) {
        Waiter<T> first = waiters.first();
        DestroyReason unwanted = whyUnwanted(place, now);
        if (unwanted != null) {
            supply.destroy(place, unwanted);
        } else if (first == null) {
            makeIdle(place);
        } else {
            grant(first, place, Slot.TO_LEASE);
        }
    }

    private @Nullable DestroyReason whyUnwanted(Place<T> place, long now) {
        return supply.isAboveMax() ? DestroyReason.RESIZED : fitness.whyUnfit(place, now);
    }

    /** Ends a lease whose holder never had the item, if it is still on. */
    boolean takeBackUnused(Place<T> place, long lease) {
        if (!place.tryTakeBack(lease)) {
            return false;
        }
        place.unusedStamp++;
        makeIdle(place);
        return true;
    }

    void makeIdle(Place<T> place) {
        if (!idle.publish(place, place.word)) {
            supply.destroy(place, DestroyReason.CLEARED);
        }
    }

    private void grant(Waiter<T> waiter, Place<T> place, long purpose) {
        Grant<T> grant = new Grant<>(place);
        executorWatch.watch(waiter);
        place.holder = waiter.holder();
        grant.turn = place.tryLend(purpose);
        if (grant.turn == Slot.NONE) {
            supply.destroy(place, DestroyReason.CLEARED);
            return;
        }
        if (waiter.trace != null) {
            place.takenBy = waiter.trace;
        }
        waiter.grant = grant;
        if (waiter.gone) {
            place.dropped = grant.turn;
            place.damage.found = true;
        }
        if (!(waiter instanceof ThreadWaiter)) {
            if (events.timesLeases()) {
                place.time(grant.turn, time.now());
            }
            events.countUndelivered(1);
        }
        dismiss(waiter);
    }

    void refuse(Waiter<T> waiter, Refusal refusal) {
        waiter.refusal = refusal;
        dismiss(waiter);
    }

    /** Posted first, so that a waiter with an outcome is either still in the queue or sure to be told. */
    private void dismiss(Waiter<T> waiter) {
        if (waiter.waiting && !waiter.gone) {
            outbox.post(waiter);
        }
        waiters.remove(waiter);
    }

    /** Fails the waiters who had arrived when this ticket was the last. */
    void refuseUpTo(long ticket, Refusal refusal) {
        for (Waiter<T> first = waiters.first(); first != null && first.ticket <= ticket; first = waiters.first()) {
            refuse(first, refusal);
        }
    }

    /** After the pool has lost some of its means, sends away each {@code tryLease} that would now wait for a holder. */
    void refuseImpatient(int servable, Refusal refusal) {
        Waiter<T> waiter = waiters.last();
        for (int left = waiters.size() - servable; left > 0 && waiter != null && waiters.hasImpatient(); left--) {
            Waiter<T> ahead = waiter.ahead;
            if (!waiter.waitsForHolders) {
                refuse(waiter, refusal);
            }
            waiter = ahead;
        }
    }

    /** Sends away the newest waiters, until this many are left. */
    void refuseBeyond(long most, Refusal refusal) {
        for (Waiter<T> last = waiters.last(); last != null && waiters.size() > most; last = waiters.last()) {
            refuse(last, refusal);
        }
    }

    /** Fails a batch of waiters whose time is up, and returns when to look again. */
    long expire(long now, Supplier<LongFunction<Refusal>> timeouts) {
        waiters.sortIfDue(now);
        Waiter<T> waiter = waiters.overdue(now);
        if (waiter != null) {
            LongFunction<Refusal> timeout = timeouts.get();
            for (int left = WaitQueue.BATCH; left > 0 && waiter != null; left--, waiter = waiters.overdue(now)) {
                refuse(waiter, timeout.apply(waiter.since));
            }
        }
        if (waiters.first() instanceof ThreadWaiter<T> first && first.sleepsThroughTurn(now)) {
            timers.lookAgainAtOnce(now);
        }
        return Math.min(waiters.nextDeadline(), executorWatch.expire(now));
    }

    /** Whether a grant may still be waiting for the user's executor. */
    boolean watchesExecutor() {
        return !executorWatch.isEmpty();
    }

    void repair() {
        waiters.repair();
        for (Waiter<T> waiter = waiters.first(), behind; waiter != null; waiter = behind) {
            behind = waiter.behind;
            if (waiter.gone || waiter.hasOutcome()) {
                dismiss(waiter);
            }
        }
    }
}
