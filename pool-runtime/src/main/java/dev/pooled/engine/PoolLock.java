package dev.pooled.engine;

import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The pool's one lock. No user code runs under it, and no thread is woken under it: such errands wait for unlock. */
final class PoolLock {
    /** It is held for less time than parking takes. */
    private static final int SPINS = 64;

    private final ReentrantLock lock = new ReentrantLock();
    private @Nullable Errand first;
    private @Nullable Errand last;

    void lock() {
        assert !lock.isHeldByCurrentThread();
        for (int spin = 0; spin < SPINS; spin++) {
            if (!lock.isLocked() && lock.tryLock()) {
                return;
            }
            Thread.onSpinWait();
        }
        lock.lock();
    }

    void defer(Errand errand) {
        assert lock.isHeldByCurrentThread();
        if (last == null) {
            first = errand;
        } else {
            last.nextErrand = errand;
        }
        last = errand;
    }

    void unlock() {
        unlock(false);
    }

    /** Unlocks and performs the errands. Only the last may use the executor, so that none waits behind user code. */
    void unlock(boolean mayUseExecutor) {
        Errand errand = first;
        first = null;
        last = null;
        lock.unlock();
        while (errand != null) {
            Errand next = errand.nextErrand;
            errand.nextErrand = null;
            errand.perform(mayUseExecutor && next == null);
            errand = next;
        }
    }
}
