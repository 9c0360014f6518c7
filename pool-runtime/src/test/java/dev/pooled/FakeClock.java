package dev.pooled;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;

import dev.pooled.engine.exec.Clock;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.exec.Workers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Time that passes only when a test says so, and a timer that goes by it. It starts just before the wrap, so most tests
 * cross it.
 */
public final class FakeClock implements Clock, Scheduler {
    volatile Runnable atEveryReading = () -> {};

    private final AtomicLong now = new AtomicLong(Long.MAX_VALUE - ofMillis(70).toNanos());
    private final Time time = new Time(this);
    private final List<FakeAlarm> alarms = new CopyOnWriteArrayList<>();

    private FakeAlarm upkeep;

    Environment with(Workers workers) {
        return new Environment(time, this, workers);
    }

    @Override
    public long nanoTime() {
        atEveryReading.run();
        return now.get();
    }

    @Override
    public void park(long nanos) {
        LockSupport.park(this);
    }

    @Override
    public Alarm alarm(Runnable action) {
        FakeAlarm alarm = new FakeAlarm(action);
        alarms.add(alarm);
        return alarm;
    }

    @Override
    public Alarm weakAlarm(Runnable action) {
        upkeep = (FakeAlarm) alarm(action);
        return upkeep;
    }

    @Override
    public boolean isRunning() {
        return true;
    }

    /** Jumps ahead, and returns when the timer has done all that is due at the new time. */
    void advance(Duration duration) {
        pass(duration, duration);
    }

    /** Jumps ahead without the timer noticing. */
    void jump(Duration duration) {
        now.addAndGet(duration.toNanos());
    }

    /** Returns how long it is until the pool next means to do something that nobody has a deadline for. */
    Duration untilUpkeep() {
        awaitRound();
        return ofNanos(upkeep.due.get() - time.now());
    }

    /** Lets time pass in small steps, for upkeep that learns by sampling. */
    void pass(Duration duration, Duration step) {
        awaitRound();
        for (long left = duration.toNanos(); left > 0; left -= step.toNanos()) {
            now.addAndGet(Math.min(left, step.toNanos()));
            awaitRound();
        }
    }

    /** Returns when the timer has nothing left to do. */
    synchronized void awaitRound() {
        while (alarms.stream().anyMatch(FakeAlarm::ringIfDue)) {
            // An action may have asked for another round.
        }
    }

    private final class FakeAlarm implements Alarm {
        private final Runnable action;
        private final AtomicLong due = new AtomicLong(Time.NEVER);

        FakeAlarm(Runnable action) {
            this.action = action;
        }

        @Override
        public void ringBy(long when) {
            if (when < due.getAndAccumulate(when, Math::min) && when <= time.now()) {
                // The test moved the clock while this request was on its way.
                var unused = PoolFixture.inThread(FakeClock.this::awaitRound);
            }
        }

        @Override
        public void cancel() {
            due.set(Time.NEVER);
        }

        boolean ringIfDue() {
            if (due.get() > time.now()) {
                return false;
            }
            cancel();
            action.run();
            return true;
        }
    }
}
