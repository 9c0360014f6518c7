package dev.pooled;

import static dev.pooled.Eventually.resultOf;
import static dev.pooled.Eventually.until;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Giving up loses nothing. */
class CancellationTest extends ContractFixture {
    @EachCaller
    void aWaiterWhoGivesUpLeavesTheQueueAndTheNextIsServed(Caller caller) {
        start(plain().max(1));
        Holding holder = hold();
        Attempt first = enqueue(caller);
        Attempt second = enqueue(caller);

        first.giveUp().run();

        assertThat(first.failure())
                .isInstanceOf(caller == Caller.ASYNC ? CancellationException.class : LeaseInterruptedException.class);
        assertStillWaiting(second);
        holder.release();
        assertThat(second.granted().id()).isOne();
    }

    @ParameterizedTest
    @MethodSource("hooksOfALease")
    void givingUpDuringAHookLeavesItsItemToThePool(Caller caller, Hook hook) {
        factory.bornReady = false;
        start(checked().max(1));
        Gate slow = factory.blockNext(hook);
        Attempt attempt = enqueue(caller);
        slow.awaitArrivals(1);

        attempt.abandon();
        slow.open();

        awaitStat(PoolStats::available, 1);
        assertThat(slow.interrupts()).isZero();
        assertThat(factory.aliveIds()).containsExactly(1);
        assertThat(pool.stats().totalLeases()).isZero();
    }

    @Test
    void anInterruptedCallerKeepsItsFlag() {
        start(plain().max(1));
        hold();

        Thread.currentThread().interrupt();
        Throwable failure = catchThrowable(pool::lease);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure).isInstanceOf(LeaseInterruptedException.class);
        assertThat(pool.stats()).returns(0, PoolStats::queued).returns(1L, PoolStats::leaseExceptions);
    }

    @ParameterizedTest
    @EnumSource
    void endingThePoolsFutureFreesItsPlaceInTheQueue(Ending ending) {
        start(plain().max(1).listener(events));
        hold();
        var future = pool.leaseAsync();

        ending.end(future);

        awaitStat(PoolStats::queued, 0);
        assertThat(pool.stats().leaseExceptions()).isZero();
        assertThat(events.failedLeases).isEmpty();
    }

    @Test
    void aFutureCancelledWhileItsItemIsOnTheWayGivesItToTheNextWaiter() {
        BlockingQueue<Runnable> deliveries = new LinkedBlockingQueue<>();
        start(plain().min(1).max(1).asyncExecutor(deliveries::add));
        Holding holder = hold();
        var cancelled = pool.leaseAsync();
        Attempt next = enqueue(Caller.BLOCKING);
        holder.release();
        until("the delivery to be submitted", () -> !deliveries.isEmpty());

        assertThat(cancelled.cancel(false)).isTrue();
        deliveries.remove().run();

        assertThat(next.granted().id()).isOne();
        assertThat(pool.stats().totalLeases()).isEqualTo(2);
    }

    @Test
    void cancellingAStageDerivedFromCallAsyncLosesNothing() {
        start(plain().max(1));
        Holding holder = hold();
        var call = pool.callAsync(item -> completedFuture(item.use()));

        call.thenApply(String::valueOf).cancel(false);
        holder.release();

        assertThat(resultOf(call)).isOne();
        assertThat(pool.stats().available()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void endingCallAsyncWhileItWaitsMeansTheWorkNeverRuns(Ending ending) {
        start(plain().max(1));
        Holding holder = hold();
        AtomicBoolean ran = new AtomicBoolean();

        ending.end(pool.callAsync(item -> completedFuture(ran.getAndSet(true))));

        awaitStat(PoolStats::queued, 0);
        holder.release();
        assertThat(hold().id()).isOne();
        assertThat(ran).isFalse();
    }

    @Test
    void cancellingCallAsyncAfterTheWorkBeganKeepsTheItemUntilTheWorkEnds() {
        start(plain().min(1).max(1));
        CompletableFuture<String> work = new CompletableFuture<>();

        pool.callAsync(item -> work).cancel(true);

        assertThat(work).isNotDone();
        assertThat(pool.tryLease()).isEmpty();
        work.complete("done");
        assertThat(hold().id()).isOne();
    }
}
