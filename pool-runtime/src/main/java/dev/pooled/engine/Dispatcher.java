package dev.pooled.engine;

import dev.pooled.DestroyReason;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The slow path: it matches whatever is free to whoever waits.
 *
 * <p>Every change under the lock ends in {@link #settle}, which works out from the present state alone what must happen
 * next. No event needs to know whom it helps, so none can forget a waiter.
 */
final class Dispatcher<T> {
    private final PoolEngine<T> pool;
    private final PoolLock lock;
    private final WaitQueue<T> waiters;
    private final Rules rules;

    Dispatcher(PoolEngine<T> pool, PoolLock lock, WaitQueue<T> waiters, Rules rules) {
        this.pool = pool;
        this.lock = lock;
        this.waiters = waiters;
        this.rules = rules;
    }

    // These take the lock.

    /** Queues a new caller. Returns false if they have their outcome already. */
    boolean join(Waiter<T> waiter, @Nullable Slot<T> unready) {
        lock.lock();
        try {
            waiters.add(waiter);
            return admit(waiter, unready, waiter.waitsForHolders() ? rules.maxWaiters : 0, waiter.since);
        } finally {
            lock.unlock();
        }
    }

    /** Puts a thread back in its place after its own check of a granted item failed. */
    void rejoin(ThreadWaiter<T> waiter, long ticket, @Nullable Slot<T> unready) {
        lock.lock();
        try {
            waiters.restore(waiter, ticket);
            admit(waiter, unready, Integer.MAX_VALUE, pool.time.now());
        } finally {
            lock.unlock();
        }
    }

    /** Ends a wait, unless it has just ended otherwise. */
    void withdraw(Waiter<T> waiter, Refusal refusal) {
        lock.lock();
        try {
            if (waiter.queued) {
                refuse(waiter, refusal);
                settle();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Forgets a future that the user has completed, and takes back the item that was on its way there. */
    void abandon(FutureWaiter<T, ?> waiter) {
        lock.lock();
        try {
            Slot<T> granted = waiter.granted;
            if (waiter.queued) {
                waiters.remove(waiter);
            } else if (granted != null) {
                granted.tryEndLease(granted.word());
                // A lease that reached nobody is no use of the item.
                granted.firstStamp++;
                makeIdle(granted);
            }
            settle();
        } finally {
            lock.unlock();
        }
    }

    /** Destroys the item of a slot that the caller has reserved. No reason means that it was retired. */
    void discard(Slot<T> slot, @Nullable DestroyReason reason) {
        lock.lock();
        try {
            pool.provisioner.destroy(slot, reason);
            settle();
        } finally {
            lock.unlock();
        }
    }

    /** Settles after a release, which is where {@code asyncExecutor} asks to be called. */
    void serveWaiters() {
        settleAndUnlock(true);
    }

    void settleNow() {
        settleAndUnlock(false);
    }

    private void settleAndUnlock(boolean mayUseExecutor) {
        lock.lock();
        try {
            settle();
        } finally {
            lock.unlock(mayUseExecutor);
        }
    }

    // The rest needs the lock held.

    private boolean admit(Waiter<T> waiter, @Nullable Slot<T> unready, int maxWaiters, long now) {
        if (unready != null) {
            pool.provisioner.check(unready);
        }
        settle();
        Refusal refusal = waiter.queued ? objectionTo(waiter, maxWaiters, now) : null;
        if (refusal != null) {
            refuse(waiter, refusal);
            settle();
        }
        waiter.waiting = waiter.queued;
        return waiter.waiting;
    }

    private @Nullable Refusal objectionTo(Waiter<T> waiter, int maxWaiters, long now) {
        if (waitingForHolders() > maxWaiters) {
            return pool.reports.tooManyWaiters;
        }
        if (now >= waiter.deadline) {
            return pool.reports.timeouts(now, "an item").apply(waiter.since);
        }
        pool.upkeep.sampleIfDue(now);
        return pool.timer.watch(waiter.deadline, now) ? null : pool.reports::noTimer;
    }

    private int waitingForHolders() {
        return waiters.size() - pool.provisioner.prospects();
    }

    void settle() {
        if (pool.isClosed()) {
            refuseUpTo(Long.MAX_VALUE, pool.reports.closed);
            updateGate();
        } else {
            serveIdleItems();
            pool.provisioner.grow(waiters.size());
        }
        pool.milestones.advance();
    }

    private void serveIdleItems() {
        // The gate is written before every look for an idle slot, also after the first waiter changes: a release that
        // saw the old one may have left its item for that one to fetch.
        for (updateGate(); wantsIdleItem(); updateGate()) {
            Slot<T> slot = pool.idle.reserve();
            if (slot == null) {
                return;
            }
            Waiter<T> first = waiters.first();
            if (first == null || isOversized() || rules.hasExpired(slot) || !rules.needsCheck(slot)) {
                offer(slot);
            } else if (!needsMoreChecks()) {
                makeIdle(slot);
                return;
            } else if (rules.checksInline && first instanceof ThreadWaiter) {
                grant(first, slot);
            } else {
                pool.provisioner.check(slot);
            }
        }
    }

    private boolean wantsIdleItem() {
        return isOversized() || (rules.alwaysQueues ? needsMoreChecks() : waiters.size() > 0);
    }

    private boolean needsMoreChecks() {
        return waiters.size() > pool.hooks.count(Role.CHECKING);
    }

    private boolean isOversized() {
        return pool.slots.size() > pool.provisioner.max();
    }

    private void updateGate() {
        boolean barred = pool.isClosed() || isOversized();
        boolean strict = barred || rules.fair || rules.alwaysQueues || waiters.hasFutures();
        pool.gate.setContended(
                barred || waiters.size() > 0,
                !strict && waiters.first() instanceof ThreadWaiter<T> first ? first : null);
    }

    /** Finds a use for a reserved slot whose item needs no further check. */
    void offer(Slot<T> slot) {
        Waiter<T> first = waiters.first();
        if (isOversized()) {
            pool.provisioner.destroy(slot, DestroyReason.RESIZED);
        } else if (rules.hasExpired(slot)) {
            pool.provisioner.destroy(slot, DestroyReason.MAX_LIFETIME);
        } else if (first != null && slot.tryLend()) {
            grant(first, slot);
        } else {
            makeIdle(slot);
        }
    }

    private void makeIdle(Slot<T> slot) {
        if (!pool.idle.publish(slot, slot.word())) {
            pool.provisioner.destroy(slot, null);
        }
    }

    private void grant(Waiter<T> waiter, Slot<T> slot) {
        if (waiter instanceof FutureWaiter<T, ?> future) {
            future.lease = new SlotLease<>(slot, slot.word());
            if (future.trace != null) {
                slot.takenBy = future.trace;
            }
            pool.slots.undelivered.incrementAndGet();
            pool.deliveries.watch(future);
        }
        waiter.granted = slot;
        dismiss(waiter);
    }

    private void refuse(Waiter<T> waiter, Refusal refusal) {
        waiter.refusal = refusal;
        dismiss(waiter);
    }

    private void dismiss(Waiter<T> waiter) {
        waiters.remove(waiter);
        if (waiter.waiting) {
            lock.defer(waiter);
        }
    }

    /** Fails the waiters who had arrived when this ticket was the last. */
    void refuseUpTo(long ticket, Refusal refusal) {
        for (Waiter<T> first = waiters.first(); first != null && first.ticket <= ticket; first = waiters.first()) {
            refuse(first, refusal);
        }
    }

    /** After the pool's prospects have shrunk, sends away each {@code tryLease} that would now wait for a holder. */
    void dismissImpatient() {
        Waiter<T> waiter = waiters.last();
        for (int left = waitingForHolders(); left > 0 && waiter != null; left--) {
            Waiter<T> ahead = waiter.ahead;
            if (!waiter.waitsForHolders()) {
                refuse(waiter, pool.reports.tooManyWaiters);
            }
            waiter = ahead;
        }
    }

    /** Fails a batch of waiters whose time is up, and returns when to look again. */
    long expireWaiters(long now) {
        waiters.indexIfDue(now);
        Waiter<T> waiter = waiters.overdue(now);
        if (waiter != null) {
            LongFunction<Refusal> timeouts = pool.reports.timeouts(now, "an item");
            for (int left = WaitQueue.BATCH; left > 0 && waiter != null; left--, waiter = waiters.overdue(now)) {
                refuse(waiter, timeouts.apply(waiter.since));
            }
        }
        return waiters.nextDeadline();
    }
}
