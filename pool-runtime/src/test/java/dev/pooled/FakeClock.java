package dev.pooled;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;

import dev.pooled.engine.Clock;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Time that passes only when a test says so. It starts just before the wrap, so most tests cross it. */
final class FakeClock implements Clock {
    private final String timerName;
    private final AtomicLong now = new AtomicLong(Long.MAX_VALUE - ofMillis(70).toNanos());
    private volatile long lastPark;

    FakeClock(String poolId) {
        timerName = "pooled-" + poolId + "-timer";
    }

    @Override
    public long nanoTime() {
        return now.get();
    }

    @Override
    public void park(long nanos) {
        lastPark = nanos;
        LockSupport.parkNanos(this, Long.MAX_VALUE);
    }

    /** Jumps ahead, and returns when the pool's timer, if it has one, has made a whole round at the new time. */
    void advance(Duration time) {
        awaitRound();
        jump(time);
        awaitRound();
    }

    /** Jumps ahead without waiting for the timer. */
    void jump(Duration time) {
        now.addAndGet(time.toNanos());
    }

    /** Returns for how long the timer means to sleep. */
    Duration untilWakeUp() {
        awaitRound();
        return ofNanos(lastPark);
    }

    /** Lets time pass in small steps, for upkeep that learns by sampling. */
    void pass(Duration time, Duration step) {
        awaitRound();
        for (long left = time.toNanos(); left > 0; left -= step.toNanos()) {
            now.addAndGet(Math.min(left, step.toNanos()));
            awaitRound();
        }
    }

    /** Returns when the timer has seen the present state and has nothing left to do. */
    void awaitRound() {
        for (Thread timer : PoolThreads.named(timerName)) {
            // The first sleep may follow a round that began before this call. The second cannot.
            awaitSleepAfter(awaitSleepAfter(-1, timer), timer);
        }
    }

    /** Counts sleeps as the JVM does, since a timer with no deadline sleeps in real time and not through this clock. */
    @SuppressWarnings("deprecation") // The successor of getId is newer than Java 17.
    private static long awaitSleepAfter(long earlierSleep, Thread timer) {
        while (!Thread.currentThread().isInterrupted()) {
            ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(timer.getId());
            if (info == null) {
                return earlierSleep;
            }
            if (info.getThreadState() == Thread.State.TIMED_WAITING) {
                if (info.getWaitedCount() > earlierSleep) {
                    return info.getWaitedCount();
                }
                LockSupport.unpark(timer);
            }
            LockSupport.parkNanos(1);
        }
        throw new AssertionError("The timer never came to rest");
    }
}
