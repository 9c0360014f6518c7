package dev.pooled.engine;

import dev.pooled.engine.core.Common;
import dev.pooled.engine.core.Grant;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.KeyForgottenException;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.Refusal;
import dev.pooled.engine.core.Rules;
import dev.pooled.engine.core.ThreadWaiter;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.exec.Spinning;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.hook.CheckSpeed;
import dev.pooled.engine.slot.Damage;
import dev.pooled.engine.slot.Slot;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The wait of a thread that found no idle item. */
final class BlockingWaits<T> {
    /** How long a thread that is passed often is left alone after a nudge in vain, so that not every release pays for one. */
    private static final long NAP = 100 * Time.MICROSECOND;

    private final Rules rules;
    private final Time time;

    private final LeaseCheck<T> check;
    private final CheckSpeed checkSpeed;
    private final Parking parking;
    private final Deliveries deliveries;

    BlockingWaits(
            Common<T> common, LeaseCheck<T> check, CheckSpeed checkSpeed, Parking parking, Deliveries deliveries) {
        this.rules = common.rules;
        this.time = common.environment.time();
        this.check = check;
        this.checkSpeed = checkSpeed;
        this.parking = parking;
        this.deliveries = deliveries;
    }

    /**
     * Blocks until the caller has a lease. Returns null only to a caller that does not wait for holders.
     *
     * @param unready a place that the caller is checking, whose item a worker must check or prepare
     */
    @Nullable
    Place<T> await(Group<T> group, long timeout, boolean waitsForHolders, @Nullable Place<T> unready) {
        Events events = group.setup().events();
        Damage damage = group.setup().damage();
        long since = time.now();
        long deadline = Time.after(since, timeout);
        Throwable trace = rules.traceCaller();
        ThreadWaiter<T> waiter = null;
        // The latest place that this thread has been given.
        Place<T> place = null;
        long turn = Slot.NONE;
        try {
            while (true) {
                ThreadWaiter<T> earlier = waiter;
                waiter = new ThreadWaiter<>(since, deadline, trace, waitsForHolders);
                Group.Joined joined = group.join(waiter, earlier, unready);
                if (joined == Group.Joined.FORGOTTEN) {
                    break;
                }
                awaitOutcome(group, waiter, joined);
                Grant<T> grant = waiter.grant;
                if (grant == null) {
                    break;
                }
                place = grant.place;
                turn = grant.turn;
                turn = Slot.isLeased(turn)
                        ? turn
                        : check.pass(group, place, turn, group.setup().fitness().now());
                if (Slot.isLeased(turn)) {
                    if (events.timesLeases()) {
                        place.time(turn, time.now());
                    }
                    events.leaseGranted(since);
                    return place;
                }
                unready = turn == Slot.NONE ? null : place;
            }
        } catch (Throwable cutShort) {
            if (place != null) {
                place.dropped = turn > place.dropped ? turn : place.dropped;
            }
            if (waiter != null) {
                waiter.gone = true;
                Grant<T> grant = waiter.grant;
                if (grant != null && grant.turn > grant.place.dropped) {
                    grant.place.dropped = grant.turn;
                }
                damage.found = true;
            }
            throw cutShort;
        }
        Refusal refusal = waiter.refusal;
        if (refusal == null) {
            throw new KeyForgottenException(deadline == Time.NEVER ? Time.NEVER : Math.max(0, deadline - time.now()));
        }
        if (!waitsForHolders && refusal == group.setup().refusals().tooManyWaiters) {
            return null;
        }
        throw events.leaseFailed(refusal.toException());
    }

    private void awaitOutcome(Group<T> group, ThreadWaiter<T> waiter, Group.Joined joined) {
        if (!waiter.hasOutcome()) {
            deliveries.beforeBlocking();
            // A check that is over in microseconds is not worth two context switches.
            if (joined == Group.Joined.ONE_CHECK_AWAY && checkSpeed.isQuick()) {
                Spinning.until(waiter::hasOutcome);
            }
        }
        while (!waiter.hasOutcome()) {
            if (Thread.currentThread().isInterrupted()) {
                group.withdraw(waiter, group.setup().refusals().interrupted);
            } else if (waiter.isNudged()) {
                compete(group, waiter);
            } else {
                parking.park(group, waiter.deadline);
            }
        }
    }

    private void compete(Group<T> group, ThreadWaiter<T> waiter) {
        if (waiter.isPassedOften(time.now())) {
            group.settle(false);
            if (!waiter.hasOutcome()) {
                LockSupport.parkNanos(group, NAP);
            }
        }
        // Cleared before the last look: a release either is seen by that look, or nudges anew.
        waiter.allowNudge();
        if (!waiter.hasOutcome()) {
            group.settle(false);
        }
    }
}
