package dev.pooled.engine;

import dev.pooled.engine.core.Grant;
import dev.pooled.engine.core.KeyForgottenException;
import dev.pooled.engine.core.Nesting;
import dev.pooled.engine.core.Partition;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.PoolContext;
import dev.pooled.engine.core.Refusal;
import dev.pooled.engine.core.Rules;
import dev.pooled.engine.core.ThreadWaiter;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.event.Holders;
import dev.pooled.engine.exec.DaemonThreads;
import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Spinning;
import dev.pooled.engine.exec.StaticInitialiser;
import dev.pooled.engine.exec.ThreadStarter;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.share.Total;
import dev.pooled.engine.slot.Slot;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The waits of callers who found no item that they could have at once. Each has one deadline, which counts from the door.
 *
 * <p>In each method, {@code cameAt} is when the caller came, or {@code NEVER} if the clock has not been read yet. And
 * {@code unready} is a place that the caller is checking, whose item a worker must check or prepare.
 */
final class Waits<T> {
    /** How long a thread that is passed often is left alone after a nudge in vain, so that not every release pays for one. */
    private static final long NAP = 100 * Time.MICROSECOND;

    /** How long a thread that came interrupted waits for the check of an idle item. */
    private static final long LONGEST_CHECK_DESPITE_INTERRUPT = Time.SECOND;

    private final Rules rules;
    private final Time time;
    private final Scheduler scheduler;
    private final LeaseCheck<T> check;
    private final StaticInitialiser initialiser;
    private final Deliveries deliveries;

    Waits(PoolContext<T> pool, LeaseCheck<T> check, StaticInitialiser initialiser, Deliveries deliveries) {
        this.rules = pool.rules;
        this.time = pool.time;
        this.scheduler = pool.scheduler;
        this.check = check;
        this.initialiser = initialiser;
        this.deliveries = deliveries;
    }

    /** Blocks until the caller has a lease. Returns null only to a caller that does not wait for holders. */
    @Nullable
    Place<T> block(
            Partition<T> partition, long cameAt, long timeout, boolean waitsForHolders, @Nullable Place<T> unready) {
        Events events = partition.events;
        long now = time.now();
        long since = Math.min(cameAt, now);
        long deadline = Time.after(since, timeout);
        Throwable trace = rules.traceCaller();
        int thread = Holders.idOf(Thread.currentThread());
        Nesting.Holdings holdings =
                timeout > 0 && waitsForHolders ? partition.holdingsOf(thread, now) : Nesting.Holdings.NONE;
        ThreadWaiter<T> waiter = null;
        // The latest place that this thread has been given.
        Place<T> place = null;
        long turn = Slot.NONE;
        try {
            for (; ; now = time.now()) {
                ThreadWaiter<T> earlier = waiter;
                waiter = new ThreadWaiter<>(since, deadline, trace, waitsForHolders);
                waiter.holds = holdings.holds();
                waiter.depth = holdings.depth();
                waiter.isJob = holdings.isJob();
                if (waiter.holds > 0) {
                    partition.pool.deadlocks.block(waiter, partition.source());
                }
                boolean cameInterrupted = Thread.currentThread().isInterrupted();
                Partition.Joined joined = partition.join(waiter, earlier, unready, now);
                if (joined != Partition.Joined.FORGOTTEN && !waiter.hasOutcome()) {
                    awaitOutcome(partition, waiter, joined, cameInterrupted);
                }
                if (waiter.holds > 0) {
                    partition.pool.deadlocks.unblock(thread);
                }
                Grant<T> grant = waiter.grant;
                if (grant == null) {
                    break;
                }
                place = grant.place;
                turn = grant.turn;
                turn = Slot.isLeased(turn) ? turn : check.pass(partition, place, turn, partition.fitness.now());
                if (Slot.isLeased(turn)) {
                    partition.idle.granted(place);
                    if (waiter.depth > 0) {
                        place.setDepth(waiter.depth + 1);
                    }
                    partition.beginLease(place, turn, time.now());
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
                partition.damage.found = true;
            }
            throw cutShort;
        }
        Refusal refusal = waiter.refusal;
        if (refusal == null) {
            throw forgotten(deadline);
        }
        if (!waitsForHolders && refusal == partition.refusals.tooManyWaiters) {
            return null;
        }
        throw events.leaseFailed(refusal.toException());
    }

    private KeyForgottenException forgotten(long deadline) {
        return new KeyForgottenException(deadline == Time.NEVER ? Time.NEVER : Math.max(0, deadline - time.now()));
    }

    private void awaitOutcome(
            Partition<T> partition, ThreadWaiter<T> waiter, Partition.Joined joined, boolean cameInterrupted) {
        deliveries.beforeBlocking();
        // A check that is over in microseconds is not worth two context switches.
        if (joined == Partition.Joined.ALONE_ONE_CHECK_AWAY && check.speed.isQuick()) {
            Spinning.until(waiter::hasOutcome);
        }
        if (cameInterrupted && joined != Partition.Joined.WAITING) {
            awaitCheck(waiter);
        }
        while (!waiter.hasOutcome()) {
            if (Thread.currentThread().isInterrupted()) {
                partition.withdraw(waiter, partition.refusals.interrupted);
            } else if (waiter.isNudged()) {
                compete(partition, waiter);
            } else {
                park(partition, waiter.deadline);
            }
        }
    }

    /** An interrupted thread gets an idle item, as for its clean-up. That must not depend on whether a check is due. */
    private void awaitCheck(ThreadWaiter<T> waiter) {
        long end = Math.min(waiter.deadline, waiter.since + LONGEST_CHECK_DESPITE_INTERRUPT);
        Thread.interrupted();
        try {
            while (!waiter.hasOutcome()
                    && time.now() < end
                    && !Thread.currentThread().isInterrupted()) {
                time.park(end - time.now());
            }
        } finally {
            Thread.currentThread().interrupt();
        }
    }

    private void compete(Partition<T> partition, ThreadWaiter<T> waiter) {
        if (waiter.isPassedOften(time.now())) {
            partition.settle(false);
            if (!waiter.hasOutcome()) {
                LockSupport.parkNanos(partition, NAP);
            }
        }
        // Cleared before the last look: a release either is seen by that look, or nudges anew.
        waiter.allowNudge();
        if (!waiter.hasOutcome()) {
            partition.settle(false);
        }
    }

    /**
     * Parks once, and like {@link LockSupport#park} may return for no reason. The timer ends waits, but they do not depend
     * on it: a thread that finds its deadline passed, or no timer running, does the timer's work itself.
     */
    void park(Partition<?> partition, long deadline) {
        if (initialiser.help(deadline)) {
            return;
        }
        boolean hasTimer = scheduler.isRunning();
        if (hasTimer && DaemonThreads.isVirtual(Thread.currentThread())) {
            // Its timed park would only depend on another timer thread, the JDK's, and cost more.
            LockSupport.park(partition);
            return;
        }
        long left = deadline - time.now();
        if (left > 0) {
            time.park(hasTimer ? left : Math.min(left, ThreadStarter.RETRY));
        }
        if (left <= 0 || !hasTimer) {
            partition.run();
        }
        Total total = partition.pool.total;
        if (!hasTimer && total != null) {
            total.run();
        }
    }

    /** Queues a caller who waits without a thread, and gives them their outcome if they have one at once. */
    void enqueue(FutureWaiter<T> waiter, @Nullable Place<T> unready, long now) {
        Partition<T> partition = waiter.releaser.partition;
        try {
            Partition.Joined joined = partition.join(waiter, null, unready, now);
            if (joined != Partition.Joined.FORGOTTEN) {
                deliverIfDecided(partition, waiter, joined == Partition.Joined.SERVED);
                return;
            }
        } catch (Throwable cutShort) {
            waiter.gone = true;
            Grant<T> grant = waiter.grant;
            if (grant != null && grant.turn > grant.place.dropped) {
                grant.place.dropped = grant.turn;
            }
            partition.damage.found = true;
            throw cutShort;
        }
        throw forgotten(waiter.deadline);
    }

    private void deliverIfDecided(Partition<T> partition, FutureWaiter<T> waiter, boolean servedAtOnce) {
        boolean served = servedAtOnce;
        waiter.helper = Thread.currentThread();
        while (!served && initialiser.help(waiter.deadline)) {
            served = waiter.hasOutcome();
        }
        waiter.helper = null;
        if (!served && !scheduler.isRunning()) {
            // No timeout would come, and unlike a thread, a future cannot see to that itself.
            partition.withdraw(waiter, partition.refusals.noTimer);
            served = true;
        }
        if (served) {
            waiter.run();
        }
    }
}
