package dev.pooled;

import static dev.pooled.Action.throwing;
import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.until;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the pool does as time passes: never early, and at most about a quarter late. */
class UpkeepTest extends ContractFixture {
    private static final Duration PERIOD = ofSeconds(10);
    private static final Duration ALMOST = PERIOD.minus(TICK);
    private static final Duration SLACK = ofSeconds(3);
    private static final Duration STEP = ofMillis(250);

    private void passPeriodAndSlack() {
        clock.pass(PERIOD.plus(SLACK), STEP);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2_499, 7_000})
    void idleItemsAreDestroyedOnTimeDownToMinAndNoFurtherIfKeptAlive(int heldMillis) {
        fromHereOnlyWhereAnUnusedPoolKeepsItsMin();
        start(checked()
                .min(2)
                .max(5)
                .idleTimeout(PERIOD)
                .keepAlive(PERIOD.dividedBy(3))
                .listener(events));
        List<Holding> holders = hold(5);
        clock.pass(ofMillis(heldMillis), STEP);
        holders.forEach(Holding::release);

        passBetweenChecks(ALMOST);
        assertThat(pool.stats().available()).isEqualTo(5);
        passBetweenChecks(SLACK);
        events.awaitDestroyed(DestroyReason.IDLE_TIMEOUT, DestroyReason.IDLE_TIMEOUT, DestroyReason.IDLE_TIMEOUT);

        passBetweenChecks(PERIOD.multipliedBy(3));
        assertThat(pool.stats()).returns(2, PoolStats::available).returns(5L, PoolStats::totalCreated);
    }

    /** Lets time pass, but never while a keep-alive check is running. */
    private void passBetweenChecks(Duration time) {
        for (Duration left = time; left.compareTo(Duration.ZERO) > 0; left = left.minus(STEP)) {
            clock.advance(left.compareTo(STEP) < 0 ? left : STEP);
            until(
                    "the checks to end",
                    () -> pool.stats().available() == pool.stats().allocated());
        }
    }

    @Test
    void anItemWithinMinIsReplacedWhenItHasBeenIdleForTooLong() {
        fromHereOnlyWhereAnUnusedPoolKeepsItsMin();
        start(plain().min(2).max(5).idleTimeout(PERIOD).listener(events));

        passPeriodAndSlack();

        awaitAlive(3, 4);
        events.awaitDestroyed(DestroyReason.IDLE_TIMEOUT, DestroyReason.IDLE_TIMEOUT);
    }

    @EachCaller
    void anItemThatHasBeenIdleForTooLongIsNeverLentThoughTheTimerWasFrozen(Caller caller) {
        start(plain().min(1).max(2).idleTimeout(PERIOD));
        clock.jump(ALMOST);
        Holding inTime = ask(caller).granted();
        assertThat(inTime.id()).isOne();
        inTime.release();

        clock.jump(PERIOD);

        assertThat(ask(caller).granted().id()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void theReplacementOfAnItemIsReadyBeforeItsLifetimeEnds(int min) {
        start(plain().min(min).max(2).maxLifetime(ofSeconds(100)));
        hold().release();

        for (int second = 0; second < 100; second++) {
            clock.advance(ofSeconds(1));
            awaitRest();
            assertThat(pool.stats().available())
                    .as("idle after %d s", second + 1)
                    .isPositive();
            pool.lease(Duration.ZERO).release();
        }

        awaitAlive(2);
    }

    @Test
    void anItemThatNobodyUsesAndMinDoesNotNeedIsNotReplaced() {
        start(plain().max(2).maxLifetime(ofSeconds(100)));
        hold().release();

        clock.pass(ofSeconds(101), ofSeconds(1));

        awaitAlive();
        assertThat(factory.created()).isOne();
    }

    @Test
    void leasedItemsCountTowardsMinAndAreNeverEvicted() {
        start(plain().min(1).max(2).idleTimeout(PERIOD));
        hold();
        hold().release();

        passPeriodAndSlack();

        awaitAlive(1);
        assertThat(pool.stats().allocated()).isOne();
    }

    @Test
    void lightTrafficFromChangingThreadsKeepsOneItemWarmAndLetsTheRestGo() {
        start(plain().max(8).idleTimeout(PERIOD));
        Stream.generate(() -> ask(Caller.BLOCKING).granted()).limit(8).toList().forEach(Holding::release);

        for (int i = 0; i < 60; i++) {
            ask(Caller.BLOCKING).granted().release();
            clock.advance(STEP);
        }

        assertThat(pool.stats()).returns(1, PoolStats::allocated).returns(8L, PoolStats::totalCreated);
    }

    @Test
    void withAnIdleTimeoutTheNewestItemIsReusedFirst() {
        start(plain().max(3).idleTimeout(PERIOD));
        List<Holding> holders = hold(3);
        Stream.of(1, 2, 0).map(holders::get).forEach(Holding::release);

        assertThat(hold(3)).extracting(Holding::id).containsExactly(1, 3, 2);
    }

    @Test
    void minIsRestoredAfterInvalidationAndAfterAClearWithNoChurn() {
        start(plain().min(3).max(3).leakThreshold(PERIOD));
        passPeriodAndSlack();
        awaitAlive(1, 2, 3);

        hold(3).forEach(Holding::invalidate);
        awaitStat(PoolStats::available, 3);
        pool.clear();
        passPeriodAndSlack();

        awaitAlive(7, 8, 9);
    }

    @ParameterizedTest
    @ValueSource(strings = {"exception", "error", "hang", "listener"})
    void troubleWithOneEvictionStopsNoOtherInThisPoolOrAnother(String trouble) {
        start(plain().max(3).idleTimeout(PERIOD));
        switch (trouble) {
            case "exception" -> factory.next(Hook.DESTROY, throwing(new IOException("trouble")));
            case "error" -> factory.next(Hook.DESTROY, throwing(new LinkageError("trouble")));
            case "hang" -> factory.blockNext(Hook.DESTROY);
            default ->
                pool.addListener(new PoolListener() {
                    @Override
                    public void itemDestroyed(String poolId, DestroyReason reason) {
                        throw new LinkageError("trouble");
                    }
                });
        }
        hold(3).forEach(Holding::release);
        passPeriodAndSlack();
        until("every item to reach destroy", () -> factory.calls(Hook.DESTROY) == 3);

        hold().release();
        passPeriodAndSlack();
        until("a later item to reach destroy", () -> factory.calls(Hook.DESTROY) == 4);
        try (Pool<Object> other =
                Pool.builder(Object::new).idleTimeout(ofMillis(10)).build()) {
            other.lease().release();
            until("the other pool to evict", () -> other.stats().totalDestroyed() == 1);
        }

        clock.advance(pool.options().creationTimeout());
        eventually(() -> assertThat(log.text()).contains(id, trouble.equals("hang") ? "destroy" : "trouble"));
    }

    @Test
    void keepAliveChecksAnIdleItemOnTimeAndDoesNotResetItsIdleTime() {
        start(checked().max(1).keepAlive(PERIOD).idleTimeout(ofSeconds(16)).listener(events));
        hold().release();

        clock.pass(ALMOST, STEP);
        assertThat(pool.stats().available()).isOne();
        assertThat(factory.calls(Hook.IS_READY)).isOne();
        Gate check = factory.blockNext(Hook.IS_READY);
        clock.pass(SLACK, STEP);
        check.awaitArrivals(1);
        check.open();
        awaitStat(PoolStats::available, 1);

        clock.pass(ofSeconds(8), STEP);
        events.awaitDestroyed(DestroyReason.IDLE_TIMEOUT);
        assertThat(pool.stats().totalLeases()).isOne();
    }

    @Test
    void keepAliveRepeatsPreparesWhatIsNotReadyAndUsesUpNoLease() {
        start(checked().min(1).max(1).keepAlive(PERIOD).maxUses(1));

        for (int round = 1; round <= 3; round++) {
            factory.killAll();
            Gate prepare = factory.blockNext(Hook.PREPARE);
            passPeriodAndSlack();
            prepare.awaitArrivals(1);
            prepare.open();
            awaitStat(PoolStats::available, 1);
        }

        assertThat(hold().id()).isOne();
    }

    @Test
    void keepAliveLeavesALeasedItemAlone() {
        start(checked().max(1).keepAlive(PERIOD));
        hold();

        passPeriodAndSlack();

        assertThat(factory.calls(Hook.IS_READY)).isOne();
    }

    @ParameterizedTest
    @CsvSource({"BLOCKING, true", "BLOCKING, false", "ASYNC, true", "ASYNC, false"})
    void anItemIsNotLentDuringABackgroundCheckAndTheWaiterGetsItOrAReplacement(Caller caller, boolean passes) {
        start(checkedWithoutPrepare().min(1).max(1).keepAlive(PERIOD));
        Gate check = factory.blockNext(Hook.IS_READY);
        passPeriodAndSlack();
        check.awaitArrivals(1);
        Attempt waiter = enqueue(caller);
        assertStillWaiting(waiter);
        assertThat(pool.stats()).returns(1, PoolStats::allocated).returns(0, PoolStats::available);

        if (!passes) {
            factory.killAll();
        }
        check.open();

        assertThat(waiter.granted().id()).isEqualTo(passes ? 1 : 2);
    }

    @Test
    void itemsBornTogetherRetireSpreadOverTheLastTenthOfTheirLifetime() {
        start(plain().min(20).max(20).maxLifetime(PERIOD).listener(events));
        Gate replacements = factory.blockEvery(Hook.CREATE);

        clock.pass(ofSeconds(9).minus(TICK), STEP);
        assertThat(pool.stats().available()).isEqualTo(20);
        clock.advance(TICK);
        Set<Integer> sizesSeen = new HashSet<>();
        for (int i = 0; i < 20; i++) {
            clock.advance(ofMillis(50));
            sizesSeen.add(pool.stats().available());
        }

        assertThat(sizesSeen).hasSizeGreaterThan(4).contains(0);
        replacements.open();
        awaitStat(PoolStats::available, 20);
        eventually(() -> assertThat(events.destroyed).hasSize(20).containsOnly(DestroyReason.MAX_LIFETIME));
    }

    @EachCaller
    void noItemIsLentPastItsLifetimeEvenIfTheTimerIsBehind(Caller caller) {
        start(plain().min(1).max(1).maxLifetime(PERIOD));

        for (int generation = 1; generation <= 3; generation++) {
            clock.jump(PERIOD);
            Holding holder = ask(caller).granted();
            assertThat(holder.id()).isEqualTo(generation + 1);
            holder.release();
        }
    }

    @EachCaller
    void anItemThatOutlivesItsLifetimeDuringItsCheckIsNotLent(Caller caller) {
        start(checked().min(1).max(1).maxLifetime(ofSeconds(2)));
        Gate check = factory.blockNext(Hook.IS_READY);
        Attempt waiter = enqueue(caller);
        check.awaitArrivals(1);

        clock.advance(ofSeconds(2));
        check.open();

        assertThat(waiter.granted().id()).isEqualTo(2);
    }

    @Test
    void anItemPastItsLifetimeStaysWithItsHolderUntilReleased() {
        start(plain().max(1).maxLifetime(PERIOD).listener(events));
        Holding holder = hold();

        passPeriodAndSlack();
        assertThat(holder.lease.get().destroyed).isFalse();
        holder.release();

        events.awaitDestroyed(DestroyReason.MAX_LIFETIME);
    }

    @Test
    void aLongLeaseIsReportedOnceWithTheStackThatTookItAndNeverReclaimed() {
        start(plain().min(1).max(1).leakThreshold(PERIOD).listener(events));
        Holding holder = hold();

        clock.pass(ALMOST, STEP);
        assertThat(pool.stats().suspectedLeaks()).isZero();
        clock.pass(SLACK, STEP);
        eventually(() -> assertThat(log.text()).contains(id, "aLongLeaseIsReportedOnceWithTheStack"));
        passPeriodAndSlack();

        eventually(() -> assertThat(events.leaks).hasSize(1).allMatch(held -> held.compareTo(PERIOD) >= 0));
        assertThat(pool.stats()).returns(1L, PoolStats::suspectedLeaks).returns(1, PoolStats::leased);
        assertThat(holder.lease.get().id).isOne();
    }

    @Test
    void theLeakReportOfAFutureThatWaitedShowsTheStackThatAsked() {
        start(plain().max(1).leakThreshold(PERIOD));
        ask(Caller.ASYNC).granted();

        passPeriodAndSlack();

        eventually(() -> assertThat(log.text()).contains("theLeakReportOfAFutureThatWaited"));
    }

    @Test
    void manyShortLeasesOfOneItemAreNoLeak() {
        start(plain().max(1).leakThreshold(PERIOD));

        for (int i = 0; i < 5; i++) {
            Holding holder = hold();
            clock.pass(ALMOST, ofSeconds(1));
            holder.release();
        }

        assertThat(pool.stats().suspectedLeaks()).isZero();
    }

    @Test
    void keepAliveWithNothingToCheckLeavesItemsAvailable() {
        start(plain().min(1).keepAlive(PERIOD));

        passPeriodAndSlack();

        assertThat(ask(Caller.ASYNC, Duration.ZERO).granted().id()).isOne();
    }

    @Test
    void aKeepAliveJustBelowTheIdleTimeoutKeepsTheItemsWithinMin() {
        fromHereOnlyWhereAnUnusedPoolKeepsItsMin();
        start(checked().min(1).max(1).idleTimeout(PERIOD).keepAlive(PERIOD.minusMillis(100)));

        passBetweenChecks(PERIOD.multipliedBy(4));

        assertThat(factory.created()).isOne();
        assertThat(factory.calls(Hook.IS_READY)).isBetween(4, 5);
    }
}
