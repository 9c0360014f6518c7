package dev.pooled;

import static dev.pooled.Eventually.failureOf;
import static dev.pooled.Eventually.until;
import static dev.pooled.Eventually.untilCollected;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The build gives virtual threads a single carrier, so one that spins or pins stops them all. */
@EnabledForJreRange(min = JRE.JAVA_21, disabledReason = "virtual threads need JDK 21")
class VirtualThreadTest extends PoolFixture {
    private static final int CROWD = 2_000;
    private static final String PINNED = "jdk.VirtualThreadPinned";

    private final ExecutorService threads = VirtualThreads.AVAILABLE ? VirtualThreads.newExecutor() : null;

    private List<CompletableFuture<Void>> crowd(int size, Runnable task) {
        return Stream.generate(() -> CompletableFuture.runAsync(task, threads))
                .limit(size)
                .toList();
    }

    private void heartbeat() {
        crowd(1, () -> LockSupport.parkNanos(1_000)).forEach(Eventually::resultOf);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCrowdThatWaitsForHoldersOrSlowCreatesIsCountedAndUsesNoCpu(boolean allHeld) throws Exception {
        start(inRealTime().max(10).leaseTimeout(ofHours(1)).creationTimeout(ofHours(1)));
        List<Holding> holders = hold(allHeld ? 10 : 0);
        Gate create = factory.blockEvery(Hook.CREATE);
        var crowd = crowd(CROWD, () -> pool.run(CountedItem::use));
        awaitStat(PoolStats::queued, CROWD);
        heartbeat();

        // CPU time, unlike elapsed time, does not grow on a busy machine.
        List<Thread> watched = Stream.concat(
                        Thread.getAllStackTraces().keySet().stream().filter(ForkJoinWorkerThread.class::isInstance),
                        poolThreads.alive().stream())
                .toList();
        long before = cpuNanos(watched);
        Thread.sleep(300);
        assertThat(ofNanos(cpuNanos(watched) - before)).isLessThan(ofMillis(30));

        create.open();
        holders.forEach(Holding::release);
        crowd.forEach(Eventually::resultOf);
    }

    @SuppressWarnings("deprecation") // Its successor, threadId, is newer than Java 17.
    private static long cpuNanos(List<Thread> watched) {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        return watched.stream()
                .mapToLong(thread -> bean.getThreadCpuTime(thread.getId()))
                .sum();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void underRapidTurnoverTheHeartbeatRunsAndEveryThreadGetsItsTurn(boolean fair) {
        start(inRealTime().max(10).fair(fair).leaseTimeout(ofHours(1)));
        AtomicBoolean stop = new AtomicBoolean();
        AtomicInteger served = new AtomicInteger();
        Runnable useOnce = () -> {
            Holding holder = new Holding(pool.lease());
            LockSupport.parkNanos(10_000);
            holder.release();
        };
        var crowd = crowd(CROWD, () -> {
            useOnce.run();
            served.incrementAndGet();
            while (!stop.get()) {
                useOnce.run();
            }
        });

        try {
            until("every thread to be served", () -> served.get() == CROWD);
            heartbeat();
        } finally {
            stop.set(true);
        }
        crowd.forEach(Eventually::resultOf);
    }

    @Test
    void singleUseThreadsWithHooksThatSleepAllFinishUnpinnedAndUnretained(@TempDir Path folder) throws IOException {
        factory.always(Hook.IS_READY, () -> LockSupport.parkNanos(1_000));
        factory.always(Hook.RESET, () -> LockSupport.parkNanos(1_000));
        start(inRealTime()
                .max(2)
                .leaseTimeout(ofHours(1))
                .preparation(factory.strategy())
                .inlineReadyCheck(true));
        Queue<WeakReference<Thread>> used = new ConcurrentLinkedQueue<>();
        Path file = folder.resolve("pinning.jfr");

        try (Recording recording = new Recording()) {
            recording.enable(PINNED).withoutThreshold().withStackTrace();
            recording.start();
            crowd(10_000, () -> {
                        used.add(new WeakReference<>(Thread.currentThread()));
                        pool.run(CountedItem::use);
                    })
                    .forEach(Eventually::resultOf);
            recording.dump(file);
        }

        assertThat(RecordingFile.readAllEvents(file))
                .filteredOn(event -> event.getEventType().getName().equals(PINNED))
                .noneMatch(VirtualThreadTest::isInPoolCode);
        assertThat(pool.stats().totalLeases()).isEqualTo(10_000);
        untilCollected("finished threads", List.copyOf(used));
    }

    private static boolean isInPoolCode(RecordedEvent event) {
        return event.getStackTrace() != null
                && event.getStackTrace().getFrames().stream()
                        .anyMatch(frame -> frame.getMethod().getType().getName().startsWith("dev.pooled.engine."));
    }

    @Test
    void aWaitingVirtualThreadTimesOutOrIsInterruptedLikeAnyOther() {
        start(plain().max(1));
        hold();
        var timesOut = threads.submit(() -> pool.lease(ofSeconds(1)));
        var interrupted = threads.submit(() -> pool.lease());
        awaitStat(PoolStats::queued, 2);

        clock.advance(ofSeconds(1));
        assertThat(failureOf(timesOut)).isInstanceOf(LeaseTimeoutException.class);
        threads.shutdownNow();
        assertThat(failureOf(interrupted)).isInstanceOf(LeaseInterruptedException.class);
    }
}
