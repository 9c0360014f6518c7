package dev.pooled;

import static dev.pooled.Action.throwing;
import static dev.pooled.Eventually.resultOf;
import static dev.pooled.Eventually.untilCollected;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where futures complete, and what their continuations can and cannot do to the pool. */
class AsyncTest extends ContractFixture {
    private static final int CHAIN = 100_000;

    private static CompletableFuture<Thread> completingThread(CompletableFuture<Lease<CountedItem>> future) {
        return future.handle((lease, failure) -> {
            if (lease != null) {
                lease.release();
            }
            return Thread.currentThread();
        });
    }

    @Test
    void anIdleItemComesInAFutureThatIsAlreadyComplete() {
        start(plain().min(1).max(1).asyncExecutor(task -> {}));

        assertThat(completingThread(pool.leaseAsync())).isCompletedWithValue(Thread.currentThread());
    }

    @Test
    void byDefaultAWaitersContinuationRunsOnAWorkerAndNotInsideRelease() {
        start(plain().max(1));
        Holding holder = hold();
        var thread = completingThread(pool.leaseAsync());

        holder.release();

        assertThat(resultOf(thread).getName()).startsWith("pooled-" + id);
    }

    @Test
    void aDirectExecutorCompletesOnTheReleasingThreadButFailuresStillComeFromWorkers() {
        start(plain().min(1).max(1).asyncExecutor(Runnable::run));
        Holding holder = hold();
        var served = completingThread(pool.leaseAsync());
        holder.release();
        assertThat(served).isCompletedWithValue(Thread.currentThread());

        hold();
        var timedOut = completingThread(pool.leaseAsync(ofSeconds(1)));
        var closed = completingThread(pool.leaseAsync());
        clock.advance(ofSeconds(1));
        assertThat(resultOf(timedOut).getName()).startsWith("pooled-" + id).doesNotContain("timer");
        var unused = pool.closeAsync();
        assertThat(resultOf(closed).getName()).startsWith("pooled-" + id);
    }

    @Test
    void theCallersOwnExecutorIsUsedAndLeftRunning() {
        ExecutorService own = Executors.newSingleThreadExecutor(task -> new Thread(task, "own"));
        try {
            start(plain().max(1).asyncExecutor(own));

            Holding holder = hold();
            var thread = completingThread(pool.leaseAsync());
            holder.release();

            assertThat(resultOf(thread).getName()).isEqualTo("own");
            pool.close();
            assertThat(own.isShutdown()).isFalse();
        } finally {
            own.shutdown();
        }
    }

    static Stream<Throwable> rejections() {
        return Stream.of(new RejectedExecutionException("shut down"), new OutOfMemoryError("no thread"));
    }

    @ParameterizedTest
    @MethodSource("rejections")
    void anExecutorThatThrowsStrandsNoWaiter(Throwable rejection) {
        start(plain().max(1).asyncExecutor(task -> {
            if (rejection instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) rejection;
        }));
        Holding holder = hold();
        Attempt waiter = enqueue(Caller.ASYNC);

        holder.release();

        assertThat(waiter.granted().id()).isOne();
    }

    @Test
    void continuationsThatBlockHoldUpNeitherTimeoutsNorCreations() {
        start(plain().max(2));
        List<Holding> holders = hold(2);
        Gate stuck = factory.gate();
        var blockedOnSuccess = pool.leaseAsync().thenAccept(lease -> {
            stuck.run();
            lease.release();
        });
        var blockedOnFailure = pool.leaseAsync(ofSeconds(1)).whenComplete((lease, failure) -> stuck.run());
        Attempt timesOut = enqueue(Caller.ASYNC, ofSeconds(1));
        Attempt served = enqueue(Caller.ASYNC);

        holders.get(0).release();
        clock.advance(ofSeconds(1));
        stuck.awaitArrivals(2);
        holders.get(1).invalidate();

        assertThat(timesOut.failure()).isInstanceOf(LeaseTimeoutException.class);
        assertThat(served.granted().id()).isEqualTo(3);
        assertThat(List.of(blockedOnSuccess, blockedOnFailure)).noneMatch(Future::isDone);
    }

    @Test
    void aContinuationOnTheReleasingThreadMayReleaseAndThenBlockForAnotherLease() {
        start(plain().max(1).asyncExecutor(Runnable::run));
        Holding holder = hold();
        var first = pool.leaseAsync().thenApply(lease -> {
            lease.release();
            return pool.call(CountedItem::use);
        });
        var second = pool.callAsync(item -> completedFuture(item.use()));

        var unused = inThread(holder::release);

        assertThat(List.of(resultOf(first), resultOf(second))).containsOnly(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theStackStaysFlatHoweverManyContinuationsReleaseAtOnce(boolean direct) {
        start(direct ? plain().max(1).asyncExecutor(Runnable::run) : plain().max(1));
        Holding holder = hold();
        AtomicInteger deepest = new AtomicInteger();
        AtomicInteger turn = new AtomicInteger();
        List<CompletableFuture<Boolean>> inTurn = IntStream.range(0, CHAIN)
                .mapToObj(place -> pool.leaseAsync().thenApply(lease -> {
                    try (lease) {
                        sampleDepth(place, deepest);
                        return turn.getAndIncrement() == place;
                    }
                }))
                .toList();

        resultOf(inThread(holder::release));

        assertThat(inTurn.stream().map(Eventually::resultOf).distinct()).containsExactly(true);
        assertThat(deepest).hasValueBetween(1, 60);
    }

    @Test
    void theStackStaysFlatWhenAFailingFactoryFailsEveryWaiter() {
        start(plain().max(1).asyncExecutor(Runnable::run));
        Holding holder = hold();
        AtomicInteger deepest = new AtomicInteger();
        List<CompletableFuture<Throwable>> failures = IntStream.range(0, CHAIN)
                .mapToObj(place -> pool.leaseAsync().handle((lease, failure) -> {
                    sampleDepth(place, deepest);
                    return failure.getCause();
                }))
                .toList();
        factory.always(Hook.CREATE, throwing(refused));

        holder.invalidate();

        assertThat(failures.stream().map(Eventually::resultOf).distinct()).containsExactly(refused);
        assertThat(deepest).hasValueBetween(1, 60);
        assertThat(factory.calls(Hook.CREATE)).isEqualTo(2);
    }

    private static void sampleDepth(int place, AtomicInteger deepest) {
        if (place % 997 == 0) {
            deepest.accumulateAndGet(Thread.currentThread().getStackTrace().length, Math::max);
        }
    }

    @Test
    void aServedWaiterIsForgottenLongBeforeItsTimeout() {
        start(plain().max(1));
        Holding holder = hold();
        List<WeakReference<Object>> futures = new ArrayList<>();
        List<CompletableFuture<Void>> served = new ArrayList<>();
        for (int i = 0; i < 1_000; i++) {
            var future = pool.leaseAsync(ofHours(1));
            futures.add(new WeakReference<>(future));
            served.add(future.thenAccept(Lease::release));
        }

        holder.release();
        served.forEach(Eventually::resultOf);

        untilCollected("served futures", futures);
        clock.advance(ofHours(2));
        assertThat(pool.stats().leaseExceptions()).isZero();
    }

    @Test
    void anExecutorThatDropsItsTasksCannotKeepACallerPastTheTimeout() {
        start(plain().min(1).max(1).asyncExecutor(task -> {}));
        Holding holder = hold();
        Attempt waiter = enqueue(Caller.ASYNC, ofSeconds(5));
        holder.release();

        clock.pass(ofSeconds(5), ofSeconds(1));

        assertThat(waiter.granted().id()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"5000, 1000", "600, 300"})
    void aCloseDoesNotWaitForAnExecutorThatHasStopped(int closeTimeout, int grace) {
        start(plain().max(1).closeTimeout(ofMillis(closeTimeout)).asyncExecutor(task -> {}));
        Holding holder = hold();
        var used = pool.callAsync(item -> completedFuture(item.use()));
        holder.release();

        var closed = pool.closeAsync();
        clock.pass(ofMillis(grace - 100), ofMillis(100));
        assertThat(used).as("work that a healthy executor would still run").isNotDone();
        clock.pass(ofMillis(100), ofMillis(100));

        resultOf(closed);
        assertThat(resultOf(used)).isOne();
    }

    @Test
    void workDoesNotBeginOnAnItemThatWasTakenBackWhileTheExecutorWasBusy() {
        Queue<Runnable> late = new ConcurrentLinkedQueue<>();
        start(plain().max(1).maxLeaseTime(ofSeconds(8)).asyncExecutor(late::add));
        Holding holder = hold();
        AtomicInteger begun = new AtomicInteger();
        var used = pool.callAsync(item -> completedFuture(begun.incrementAndGet()));
        holder.release();
        clock.pass(ofSeconds(12), ofSeconds(1));
        awaitAlive();

        late.remove().run();

        assertThat(begun).hasValue(0);
        assertThatThrownBy(used::join).hasMessageContaining("maxLeaseTime");
        pool.close();
    }

    @Test
    void aFallbackForTheCallOfAnotherPoolDoesNotEndTheLeaseAroundIt() {
        start(plain().max(1));
        CompletableFuture<String> work = new CompletableFuture<>();
        try (Pool<Object> inner = Pool.builder(Object::new).max(1).build()) {
            Lease<Object> blocker = inner.lease();
            var answer = pool.call(item -> inner.callAsync(other -> work));
            blocker.release();
            Eventually.until("the work", () -> work.getNumberOfDependents() > 0);

            answer.complete("fallback");
            awaitRest();

            int leased = pool.stats().leased();
            work.complete("late");
            assertThat(leased).isOne();
            awaitStat(PoolStats::leased, 0);
        }
    }
}
