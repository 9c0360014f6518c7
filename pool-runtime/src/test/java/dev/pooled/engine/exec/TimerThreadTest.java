package dev.pooled.engine.exec;

import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.until;
import static dev.pooled.Eventually.untilCollected;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.TestThreads;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The real timer, on a clock that stands still. */
class TimerThreadTest {
    private final AtomicLong now = new AtomicLong();
    private final TestThreads threads = new TestThreads();
    private final TimerThread timer = new TimerThread(new Time(now::get), threads);
    private final List<String> rung = new CopyOnWriteArrayList<>();

    @AfterEach
    void theThreadEndsOnceNothingIsDue() {
        until("the timer to end", () -> {
            advance(ThreadStarter.LINGER);
            return threads.alive().isEmpty();
        });
    }

    private Scheduler.Alarm alarm(String name) {
        return timer.alarm(() -> rung.add(name));
    }

    private void advance(long nanos) {
        now.addAndGet(nanos);
        threads.alive().forEach(LockSupport::unpark);
    }

    private void awaitRung(String... names) {
        eventually(() -> assertThat(rung).containsExactly(names));
    }

    @Test
    void alarmsRingInOrderOfTimeOnOneThreadAndNeverEarly() {
        alarm("third").ringBy(30);
        alarm("first").ringBy(10);
        alarm("second").ringBy(20);

        advance(29);
        awaitRung("first", "second");
        advance(1);
        awaitRung("first", "second", "third");

        assertThat(threads.started()).isOne();
    }

    @Test
    void anAlarmRingsOnceByItsEarliestRequestAndCanBeSetAgain() {
        Scheduler.Alarm alarm = alarm("it");
        alarm.ringBy(20);
        alarm.ringBy(10);
        alarm.ringBy(30);
        alarm("later").ringBy(40);

        advance(10);
        awaitRung("it");
        advance(30);
        awaitRung("it", "later");
        alarm.ringBy(40);
        awaitRung("it", "later", "it");
    }

    @Test
    void aCancelledAlarmStaysSilent() {
        Scheduler.Alarm cancelled = alarm("cancelled");
        cancelled.ringBy(10);
        alarm("kept").ringBy(20);

        cancelled.cancel();
        advance(20);

        awaitRung("kept");
    }

    @Test
    void aWeakAlarmKeepsNeitherItsActionNorTheThreadButAnOrdinaryOneStillRings() {
        alarm("ordinary").ringBy(10);
        WeakReference<Runnable> action = setWeakAlarm();

        untilCollected("the action", List.of(action));
        advance(10);

        awaitRung("ordinary");
    }

    private WeakReference<Runnable> setWeakAlarm() {
        Runnable action = () -> rung.add("weak");
        timer.weakAlarm(action).ringBy(Time.NEVER - 1);
        return new WeakReference<>(action);
    }

    @Test
    void anActionThatFindsNoMemoryIsTriedAgainAndHoldsUpNoOther() {
        AtomicBoolean heapIsFull = new AtomicBoolean(true);
        timer.alarm(() -> {
                    if (heapIsFull.getAndSet(false)) {
                        throw new OutOfMemoryError();
                    }
                    rung.add("retried");
                })
                .ringBy(0);
        alarm("other").ringBy(0);
        awaitRung("other");

        advance(ThreadStarter.RETRY);

        awaitRung("other", "retried");
    }

    @Test
    void aRequestMadeWithoutAThreadRingsOnceAnybodyGetsOne() {
        threads.setExhausted(true);
        alarm("waiting").ringBy(0);
        assertThat(timer.isRunning()).isFalse();

        threads.setExhausted(false);

        assertThat(timer.isRunning()).isTrue();
        awaitRung("waiting");
    }
}
