package dev.pooled;

import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.until;
import static dev.pooled.PoolOptions.NO_LIMIT;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A timeout holds whatever user code does, and tells the story. */
class TimeoutTest extends PoolFixture {
    private static final Duration TIMEOUT = ofMillis(200);

    @EachCaller
    void aWaiterTimesOutNeitherEarlyNorLate(Caller caller) {
        start(plain().max(1).leaseTimeout(TIMEOUT));
        hold();
        Attempt waiter = enqueue(caller);

        clock.advance(TIMEOUT.minus(TICK));
        assertStillWaiting(waiter);
        clock.advance(TICK);

        assertThat(waiter.failure()).isInstanceOf(LeaseTimeoutException.class);
        assertThat(pool.stats()).returns(0, PoolStats::queued).returns(1L, PoolStats::leaseExceptions);
    }

    @EachCaller
    void eachWaiterKeepsItsOwnTimeoutWhateverItsPlaceInTheQueue(Caller caller) {
        start(plain().max(1).leaseTimeout(ofSeconds(2)));
        hold();
        Attempt third = enqueue(caller, ofSeconds(3));
        Attempt first = enqueue(caller, ofSeconds(1));
        Attempt second = enqueue(caller);

        clock.advance(ofSeconds(1));
        assertThat(first.failure()).isInstanceOf(LeaseTimeoutException.class);
        assertStillWaiting(second, third);
        clock.advance(ofSeconds(1));
        assertThat(second.failure()).isInstanceOf(LeaseTimeoutException.class);
        assertStillWaiting(third);
        clock.advance(ofSeconds(1));
        assertThat(third.failure()).isInstanceOf(LeaseTimeoutException.class);
    }

    @EachCaller
    void aShortTimeoutWakesATimerThatSleepsForALongOne(Caller caller) {
        start(inRealTime().max(1).creationTimeout(NO_LIMIT));
        hold();
        enqueue(caller, ofHours(1));
        long began = System.nanoTime();

        assertThat(ask(caller, ofMillis(20)).failure()).isInstanceOf(LeaseTimeoutException.class);

        assertThat(ofNanos(System.nanoTime() - began)).isGreaterThanOrEqualTo(ofMillis(20));
    }

    @Test
    void everyLoserOfARushOnAnEmptyPoolTimesOut() {
        start(plain().max(1).leaseTimeout(TIMEOUT));
        List<Attempt> rush = Stream.generate(() -> ask(Caller.ASYNC)).limit(6).toList();
        rush.get(0).granted();

        clock.advance(TIMEOUT);

        assertThat(rush.subList(1, 6))
                .allSatisfy(loser -> assertThat(loser.failure()).isInstanceOf(LeaseTimeoutException.class));
    }

    @EachCaller
    void holdersWhoAllWantASecondItemGetTheStoryAfterTheDefaultTimeout(Caller caller) {
        start(plain().max(2));
        hold(2);
        Attempt first = enqueue(caller);
        clock.advance(ofSeconds(1));
        enqueue(caller);

        clock.pass(ofSeconds(29), ofSeconds(1));

        assertThat(first.failure())
                .isInstanceOf(LeaseTimeoutException.class)
                .hasMessageContainingAll(id, "30", "exhausted", "leased=2", "waiting=2")
                .hasMessageFindingMatch("oldest lease.* at least (29|30)")
                .hasNoCause();
    }

    static Stream<Arguments> hooksOfALease() {
        return Caller.with(Hook.CREATE, Hook.IS_READY, Hook.PREPARE);
    }

    @ParameterizedTest
    @MethodSource("hooksOfALease")
    void theTimeoutHoldsWhileAHookHangsAndItsItemIsLeftAlone(Caller caller, Hook hook) {
        factory.bornReady = false;
        start(checked().max(1).leaseTimeout(TIMEOUT));
        Gate hang = factory.blockNext(hook);
        Attempt waiter = enqueue(caller);
        hang.awaitArrivals(1);

        clock.advance(TIMEOUT);

        assertThat(waiter.failure()).isInstanceOf(LeaseTimeoutException.class);
        assertThat(hang.interrupts()).as("the hook has its own timeout").isZero();
        hang.open();
        awaitStat(PoolStats::available, 1);
        assertThat(factory.calls(Hook.DESTROY)).isZero();
    }

    @ParameterizedTest
    @MethodSource("hooksOfALease")
    void aHookThatOverrunsIsInterruptedAndKeepsItsPlaceUntilItReturns(Caller caller, Hook hook) {
        factory.bornReady = false;
        start(checked()
                .max(1)
                .creationTimeout(ofSeconds(3))
                .preparationTimeout(ofSeconds(2))
                .listener(events));
        Duration limit = ofSeconds(hook == Hook.CREATE ? 3 : 2);
        Gate hang = factory.blockNext(hook);
        Attempt waiter = enqueue(caller, ofSeconds(10));
        hang.awaitArrivals(1);

        clock.advance(limit.minus(TICK));
        assertThat(hang.interrupts()).isZero();
        assertThat(pool.stats().overdueHooks()).isZero();
        clock.advance(TICK);
        hang.awaitInterrupt();
        assertThat(pool.stats().overdueHooks()).isOne();

        clock.advance(ofSeconds(10));
        assertThat(waiter.failure())
                .isInstanceOf(LeaseTimeoutException.class)
                .hasMessageContaining("overdue=1")
                .hasMessageFindingMatch(hook == Hook.CREATE ? "call of create" : "call of isReady");
        assertThat(factory.calls(Hook.CREATE)).isOne();
        assertThat(factory.calls(Hook.DESTROY)).isZero();

        hang.open();
        events.awaitDestroyed(hook == Hook.CREATE ? DestroyReason.CREATION_TIMEOUT : DestroyReason.NOT_READY);
        assertThat(pool.stats())
                .returns(0, PoolStats::overdueHooks)
                .returns(hook == Hook.CREATE ? 0L : 1L, PoolStats::preparationExceptions);
    }

    @Test
    void preparationTimeoutCoversTheCheckAndThePreparationTogether() {
        factory.bornReady = false;
        start(checked().max(1).preparationTimeout(ofSeconds(2)));
        Gate check = factory.blockNext(Hook.IS_READY);
        Gate prepare = factory.blockNext(Hook.PREPARE);
        Attempt waiter = enqueue(Caller.ASYNC);
        check.awaitArrivals(1);
        clock.advance(ofSeconds(1));
        check.open();
        prepare.awaitArrivals(1);

        clock.advance(ofSeconds(1));

        prepare.awaitInterrupt();
        prepare.open();
        assertThat(waiter.failure())
                .isInstanceOf(ItemPreparationException.class)
                .hasCauseInstanceOf(TimeoutException.class);
    }

    @EachCaller
    void aDestroyThatOverrunsIsInterruptedAndKeepsItsPlaceUntilItReturns(Caller caller) {
        start(plain().max(1).creationTimeout(ofSeconds(2)));
        Gate hang = factory.blockNext(Hook.DESTROY);
        hold().invalidate();
        hang.awaitArrivals(1);
        Attempt impatient = enqueue(caller, ofSeconds(3));
        Attempt patient = enqueue(caller);

        clock.advance(ofSeconds(2));
        hang.awaitInterrupt();
        clock.advance(ofSeconds(1));

        assertThat(impatient.failure()).hasMessageContainingAll("overdue=1", "call of destroy");
        assertThat(pool.stats().overdueHooks()).isOne();
        assertStillWaiting(patient);
        hang.open();
        assertThat(patient.granted().id()).isEqualTo(2);
    }

    @EachCaller
    void oneStuckCreateDoesNotStopOthers(Caller caller) {
        start(plain().max(4));
        Gate stuck = factory.blockNext(Hook.CREATE);
        List<Attempt> three = new ArrayList<>(List.of(enqueue(caller)));
        stuck.awaitArrivals(1);
        three.add(ask(caller));
        three.add(ask(caller));
        eventually(() -> assertThat(three).filteredOn(Attempt::isDone).hasSize(2));

        clock.advance(pool.options().creationTimeout());
        stuck.awaitInterrupt();
        clock.advance(LONGEST_BACK_OFF);

        assertThat(three).extracting(attempt -> attempt.granted().id()).containsExactlyInAnyOrder(1, 2, 3);
        assertThat(pool.stats().overdueHooks()).isOne();
    }

    @EachCaller
    void aCreateThatObeysItsInterruptFailsTheWaiter(Caller caller) {
        start(plain().max(1).creationTimeout(ofSeconds(2)));
        factory.next(Hook.CREATE, new CountDownLatch(1)::await);
        Attempt waiter = enqueue(caller);
        until("create to run", () -> factory.calls(Hook.CREATE) == 1);

        clock.advance(ofSeconds(2));

        assertThat(waiter.failure())
                .isInstanceOf(ItemCreationException.class)
                .hasCauseInstanceOf(TimeoutException.class);
    }

    @ParameterizedTest
    @CsvSource({"BLOCKING, 1", "BLOCKING, 2", "ASYNC, 1", "ASYNC, 2"})
    void whenACheckHasRunForASecondAnotherItemIsTried(Caller caller, int idleItems) {
        start(checked().min(idleItems).max(2));
        Gate slow = factory.blockNext(Hook.IS_READY);
        Attempt waiter = enqueue(caller);
        slow.awaitArrivals(1);

        clock.advance(ofMillis(999));
        assertStillWaiting(waiter);
        clock.advance(ofMillis(1));

        waiter.granted();
        slow.open();
        awaitStat(PoolStats::available, 1);
        assertThat(factory.aliveIds()).containsExactly(1, 2);
    }

    @EachCaller
    void aZeroTimeoutSucceedsOnlyIfNoCreationIsNeeded(Caller caller) {
        start(plain().min(1).max(2));

        assertThat(ask(caller, Duration.ZERO).granted().id()).isOne();
        assertThat(ask(caller, Duration.ZERO).failure()).isInstanceOf(LeaseTimeoutException.class);
    }

    @EachCaller
    void aZeroTimeoutFailsIfACheckMustRunOnAWorker(Caller caller) {
        start(checked().min(1).max(1).leaseTimeout(Duration.ZERO));

        assertThat(ask(caller).failure()).isInstanceOf(LeaseTimeoutException.class);
    }

    @Test
    void aNegativeTimeoutIsRefusedEvenWhenAnItemIsIdle() {
        start(plain().min(1).max(1));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.lease(ofMillis(-1)))
                .withMessageContaining("imeout");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.leaseAsync(ofMillis(-1)).join());
    }

    static Stream<Arguments> hugeDurations() {
        return Caller.with(ofDays(365 * 200), ofNanos(Long.MAX_VALUE), ofMillis(Long.MAX_VALUE), NO_LIMIT);
    }

    @ParameterizedTest
    @MethodSource("hugeDurations")
    void hugeDurationsNeitherOverflowNorExpire(Caller caller, Duration huge) {
        start(checked()
                .max(1)
                .listener(events)
                .leaseTimeout(huge)
                .creationTimeout(huge)
                .preparationTimeout(huge)
                .idleTimeout(huge)
                .maxLifetime(huge)
                .keepAlive(huge)
                .leakThreshold(huge)
                .skipReadyCheckWithin(huge)
                .closeTimeout(huge));
        Holding holder = hold();
        Attempt waiter = enqueue(caller, huge);
        Attempt brief = enqueue(caller, ofSeconds(1));

        clock.pass(ofDays(3650), ofDays(365));
        assertThat(brief.failure()).isInstanceOf(LeaseTimeoutException.class);
        assertStillWaiting(waiter);
        holder.release();
        waiter.granted().release();
        clock.pass(ofDays(3650), ofDays(365));

        assertThat(hold().id()).isOne();
        assertThat(factory.calls(Hook.IS_READY)).isOne();
        assertThat(events.leaks).isEmpty();
    }
}
