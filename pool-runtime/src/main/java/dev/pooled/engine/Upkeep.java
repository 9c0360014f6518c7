package dev.pooled.engine;

import dev.pooled.DestroyReason;

/**
 * The timed options: idle time, keep-alive, lifetime and leaks. Guarded by the pool's lock.
 *
 * <p>The fast path reads no clock, so ages are learnt by sampling: a slot whose state and stamp have not changed since
 * a sample has been idle, or leased, at least that long. Sampling eight times in a period makes an action at most an
 * eighth late in starting to count and an eighth late in acting.
 */
final class Upkeep<T> {
    private static final int SAMPLES_PER_PERIOD = 8;
    /** Finer, to keep retirements spread over the last tenth of a lifetime. */
    private static final int SAMPLES_PER_LIFETIME = 100;

    private final PoolEngine<T> pool;
    private final Rules rules;
    private long nextSweep = Time.NEVER;
    private long nextSample;

    Upkeep(PoolEngine<T> pool, Rules rules) {
        this.pool = pool;
        this.rules = rules;
    }

    /** Sees to it that sweeps run, if the pool now has items that a timed option applies to. */
    void schedule(long now) {
        long due = Time.after(now, interval());
        if (due < nextSweep) {
            nextSweep = due;
            pool.timer.ringBy(due);
        }
    }

    private long interval() {
        if (pool.slots.size() == 0) {
            return Time.NEVER;
        }
        long idleTimeout = isAboveMin() ? rules.idleTimeout : Time.NEVER;
        long period = Math.min(idleTimeout, Math.min(rules.keepAlive, rules.leakThreshold));
        long interval = Math.min(part(period, SAMPLES_PER_PERIOD), part(rules.maxLifetime, SAMPLES_PER_LIFETIME));
        return Math.max(Time.MILLISECOND, interval);
    }

    private static long part(long period, int parts) {
        return period == Time.NEVER ? Time.NEVER : period / parts;
    }

    private boolean isAboveMin() {
        return pool.slots.size() > pool.provisioner.min();
    }

    /** Sweeps if it is time, and returns when it is time again. */
    long sweepIfDue(long now) {
        if (now >= nextSweep) {
            for (Slot<T> slot : pool.slots.all()) {
                tend(slot, now);
            }
            if (rules.idleTimeout != Time.NEVER) {
                pool.idle.forgetHints();
            }
            nextSweep = Time.after(now, interval());
        }
        return pool.isClosed() ? Time.NEVER : nextSweep;
    }

    private void tend(Slot<T> slot, long now) {
        long word = sample(slot);
        long age = now - slot.sampledSince;
        if (Slot.isLeased(word)) {
            if (age >= rules.leakThreshold && !slot.leakReported) {
                slot.leakReported = true;
                Throwable takenBy = slot.takenBy;
                pool.events.later(() -> pool.events.leakSuspected(age, takenBy));
            }
        } else if (now >= slot.expiresAt) {
            destroyIfIdle(slot, word, DestroyReason.MAX_LIFETIME);
        } else if (age >= rules.idleTimeout && isAboveMin()) {
            destroyIfIdle(slot, word, DestroyReason.IDLE_TIMEOUT);
        } else if (Math.min(age, now - slot.checkedAt) >= rules.keepAlive && slot.tryReserve(word)) {
            pool.provisioner.check(slot);
        }
    }

    private void destroyIfIdle(Slot<T> slot, long word, DestroyReason reason) {
        if (slot.tryReserve(word)) {
            pool.provisioner.destroy(slot, reason);
        }
    }

    /** A reservation is not recorded, so a keep-alive check does not reset idle time. */
    private long sample(Slot<T> slot) {
        long word = slot.word();
        if ((Slot.isIdle(word) || Slot.isLeased(word)) && !Slot.isSameTurn(word, slot.sampledWord)) {
            slot.sampledWord = word;
            // Read after the word: the turn may have begun since the sweep did, and an age must never be too high.
            slot.sampledSince = pool.time.now();
            slot.leakReported = false;
        }
        return word;
    }

    /** Lets a timeout tell how old the leases are, at a cost of about a hundredth of the time that callers wait. */
    void sampleIfDue(long now) {
        if (now >= nextSample) {
            oldestLease(now);
        }
    }

    /** For how long at least the oldest lease has been out. */
    long oldestLease(long now) {
        long oldest = 0;
        for (Slot<T> slot : pool.slots.all()) {
            if (Slot.isLeased(sample(slot))) {
                oldest = Math.max(oldest, now - slot.sampledSince);
            }
        }
        nextSample = now + Time.MILLISECOND + pool.slots.all().size() * 5L * Time.MICROSECOND;
        return oldest;
    }
}
