package dev.pooled.engine;

import dev.pooled.LeaseInterruptedException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A blocked thread. It parks without a timeout, which is cheaper, and the pool's timer ends its wait. */
final class ThreadWaiter<T> extends Waiter<T> {
    /** How long newcomers may overtake a blocked thread. */
    private static final long YOUTH = Time.MILLISECOND;
    /** How long a thread that was woken in vain is left alone, so that releases do not pay to wake it again. */
    private static final long NAP = 100 * Time.MICROSECOND;

    private final Thread thread = Thread.currentThread();
    private final boolean waitsForHolders;

    /** While set, this thread is sure to look for an idle item again. */
    private volatile boolean nudged;

    private ThreadWaiter(PoolEngine<T> pool, long since, long deadline, boolean waitsForHolders) {
        super(pool, since, deadline);
        this.waitsForHolders = waitsForHolders;
    }

    /**
     * Blocks until the caller has a lease. Returns null only to a caller that does not wait for holders.
     *
     * @param unready a slot that the caller has reserved, whose item a worker must check or prepare
     */
    static <T> @Nullable Slot<T> await(
            PoolEngine<T> pool, long timeout, boolean waitsForHolders, @Nullable Slot<T> unready) {
        long since = pool.time.now();
        ThreadWaiter<T> waiter = new ThreadWaiter<>(pool, since, Time.after(since, timeout), waitsForHolders);
        pool.dispatcher.join(waiter, unready);
        for (Slot<T> slot = waiter.awaitOutcome(); slot != null; slot = waiter.awaitOutcome()) {
            boolean kept = Lender.isLent(slot) || pool.lender.vet(slot);
            if (kept && Lender.isLent(slot)) {
                if (waiter.trace != null) {
                    slot.takenBy = waiter.trace;
                }
                pool.events.leaseGranted(since);
                return slot;
            }
            long ticket = waiter.ticket;
            waiter = new ThreadWaiter<>(pool, since, waiter.deadline, waitsForHolders);
            pool.dispatcher.rejoin(waiter, ticket, kept ? slot : null);
        }
        Refusal refusal = waiter.refusal;
        if (refusal == null || (!waitsForHolders && refusal == pool.reports.tooManyWaiters)) {
            return null;
        }
        throw pool.events.leaseFailed(refusal.toException());
    }

    private @Nullable Slot<T> awaitOutcome() {
        if (!hasOutcome()) {
            pool.deliveries.beforeBlocking();
            spinForQuickCheck();
        }
        while (!hasOutcome()) {
            if (thread.isInterrupted()) {
                pool.dispatcher.withdraw(
                        this,
                        () -> new LeaseInterruptedException(pool.id() + ": interrupted while waiting for an item"));
            } else if (nudged) {
                compete();
            } else {
                LockSupport.park(pool);
            }
        }
        return granted;
    }

    /** A check that is over in microseconds is not worth two context switches. */
    private void spinForQuickCheck() {
        if (pool.provisioner.expectsQuickCheck()) {
            Lane.spinUntil(this::hasOutcome);
        }
    }

    private void compete() {
        pool.dispatcher.settleNow();
        if (!hasOutcome()) {
            LockSupport.parkNanos(pool, NAP);
            // Cleared before the second look: a release either is seen by that look, or nudges anew.
            nudged = false;
            if (!hasOutcome()) {
                pool.dispatcher.settleNow();
            }
        }
    }

    boolean isYoung() {
        return pool.time.now() - since < YOUTH;
    }

    /** Makes sure that this thread will look for an idle item, unless it has waited long enough to be handed one. */
    boolean tryNudge() {
        if (nudged) {
            return true;
        }
        if (!isYoung()) {
            return false;
        }
        nudged = true;
        LockSupport.unpark(thread);
        return true;
    }

    @Override
    boolean waitsForHolders() {
        return waitsForHolders;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    void perform(boolean mayUseExecutor) {
        if (thread != Thread.currentThread()) {
            LockSupport.unpark(thread);
        }
    }
}
