package dev.pooled;

import static dev.pooled.Eventually.resultOf;
import static dev.pooled.Eventually.until;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.support.Hosting;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Incidents that users of pools have met. The pool must recover in two seconds, and add to none of them. */
class OutageTest extends ContractFixture {
    private static final Duration SLOW_CHECK = ofSeconds(1);
    private static final Duration SLOW_CREATION = ofMillis(1_500);

    /** The checks of the items that exist now will hang, and those of later ones pass. */
    private Gate startAndFailOver(UnaryOperator<PoolBuilder<CountedItem>> options, int items) {
        Gate silence = factory.gate();
        AtomicInteger lastOld = new AtomicInteger();
        start(options.apply(plain()).preparation(hookKind.checking(item -> {
            if (item.id <= lastOld.get()) {
                silence.run();
            }
            return true;
        })));
        hold(items).forEach(Holding::release);
        lastOld.set(items);
        return silence;
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 60})
    void afterAFailoverACallerHasAFreshItemWithinTwoSecondsAndLaterOnesWaitForNoDeadItem(int max) {
        Gate silence = startAndFailOver(options -> options.max(max), 60);
        Attempt first = enqueue(Caller.BLOCKING);
        silence.awaitArrivals(1);
        clock.advance(SLOW_CHECK);
        silence.awaitArrivals(2);
        clock.advance(SLOW_CHECK.dividedBy(2));

        assertThat(first.granted().id()).isEqualTo(61);
        assertThat(hold(10)).allMatch(holder -> holder.id() > 61);
        assertThat(silence.arrivals()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"40, 1000", "20, 1000", "20, 40"})
    void soTheyHaveWhereChecksHaveLittleTime(int max, int millis) {
        Gate silence = startAndFailOver(options -> options.max(max).preparationTimeout(ofMillis(millis)), 20);
        Attempt first = enqueue(Caller.ASYNC);

        clock.pass(ofMillis(millis), ofMillis(millis / 8));

        assertThat(first.granted().id()).isEqualTo(21);
        assertThat(hold(10)).allMatch(holder -> holder.id() > 21);
        assertThat(silence.arrivals()).isEqualTo(2);
    }

    @Test
    void checksThatUsuallyTakeMostOfTheirTimeAreStillSlowBeforeTheyAreOverdue() {
        Gate silence = factory.gate();
        AtomicInteger lastOld = new AtomicInteger();
        start(plain().min(1).max(1).preparationTimeout(ofSeconds(1)).preparation(hookKind.checking(item -> {
            if (item.id <= lastOld.get()) {
                silence.run();
            }
            return factory.isReady(item);
        })));
        for (int round = 0; round < 2; round++) {
            Gate slow = factory.blockEvery(Hook.IS_READY);
            Attempt caller = enqueue(Caller.ASYNC);
            clock.pass(ofMillis(700), ofMillis(100));
            slow.open();
            caller.granted().release();
            assertThat(slow.arrivals()).isOne();
            resize(5, 100);
            awaitStat(PoolStats::available, 5);
        }
        lastOld.set(5);
        Attempt caller = enqueue(Caller.ASYNC);

        clock.pass(ofMillis(1_500), ofMillis(50));

        assertThat(caller.granted().id()).isEqualTo(6);
    }

    @EachCaller
    void aCallerWhoseOwnCheckWasSlowHearsOfAFailedCreation(Caller caller) {
        start(checkedWithoutPrepare().max(1).inlineReadyCheck(true));
        Holding holder = hold();
        Attempt waiter = enqueue(caller);
        Gate slow = factory.gate();
        factory.next(Hook.IS_READY, slow.then(Action.REFUSE));
        factory.always(Hook.CREATE, Action.throwing(refused));
        holder.release();
        slow.awaitArrivals(1);

        clock.pass(ofSeconds(2), ofMillis(500));
        slow.open();

        assertThat(waiter.failure()).isInstanceOf(ItemCreationException.class);
    }

    @Test
    void aFailedCheckStillCountsIfItsItemIsGoneBeforeTheCallerReachesTheQueue() {
        fromHereOnlyForBlockingHooks();
        start(checkedWithoutPrepare().inlineReadyCheck(true));
        hold(3).forEach(Holding::release);
        factory.next(Hook.IS_READY, () -> {
            clock.jump(ofMillis(250));
            throw refused;
        });
        Gate onTheWay = factory.gate();
        clock.atEveryReading = () -> {
            if (StackWalker.getInstance()
                    .walk(frames ->
                            frames.anyMatch(frame -> frame.getClassName().endsWith(".Waits")))) {
                onTheWay.run();
            }
        };
        Attempt caller = ask(Caller.BLOCKING, ofMillis(900));
        onTheWay.awaitArrivals(1);
        awaitRest();
        Gate nextCheck = factory.blockNext(Hook.IS_READY);
        Gate connecting = factory.blockNext(Hook.CREATE);

        onTheWay.open();
        nextCheck.awaitArrivals(1);
        connecting.open();

        assertThat(caller.granted().id()).isEqualTo(4);
    }

    @Test
    void oneSilentItemCostsNoOther() {
        start(checked().min(10).max(10));
        Gate silence = factory.blockNext(Hook.IS_READY);
        Attempt waiter = enqueue(Caller.ASYNC);
        silence.awaitArrivals(1);

        clock.advance(SLOW_CHECK);

        waiter.granted();
        hold(8);
        assertThat(factory.created()).isEqualTo(10);
        assertThat(factory.destroyed()).isZero();
    }

    @Test
    void checksThatTurnSlowButPassEarnTheWholePoolTwoProbesAndThenNone() {
        start(checked().min(50));
        for (int round = 0; round < 2; round++) {
            Gate slow = factory.blockEvery(Hook.IS_READY);
            List<Attempt> callers =
                    Stream.generate(() -> enqueue(Caller.ASYNC)).limit(10).toList();
            slow.awaitArrivals(10);
            int probes = round == 0 ? 1 : 0;
            clock.advance(SLOW_CHECK);
            slow.awaitArrivals(10 + probes);
            // The second probe began last, so it also ends last.
            Gate slowNewItem = factory.blockEvery(Hook.IS_READY);
            clock.advance(SLOW_CHECK.dividedBy(2));
            slowNewItem.awaitArrivals(probes);
            clock.pass(ofMillis(4_500), ofMillis(100));
            slow.open();

            callers.forEach(caller -> caller.granted().release());
            slowNewItem.open();
            awaitStat(PoolStats::available, 51);
            assertThat(slow.arrivals() + slowNewItem.arrivals()).isEqualTo(10 + 2 * probes);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"work", "invalidate", "reset"})
    void aFailureEndsTheTrustInEveryIdleItem(String failure) {
        start(checkedWithoutPrepare().min(10).skipReadyCheckWithin(ofMinutes(1)));
        factory.killAll();
        switch (failure) {
            case "work" ->
                assertThatThrownBy(() -> pool.run(item -> {
                            throw refused;
                        }))
                        .isSameAs(refused);
            case "invalidate" -> hold().invalidate();
            default -> {
                factory.next(Hook.RESET, Action.REFUSE);
                hold().release();
            }
        }

        assertThat(hold(10)).allMatch(holder -> holder.id() > 10);
    }

    @Test
    void afterARefusalAHungConnectIsFollowedByAnotherAndIsWhatATimeoutBlames() {
        start(plain().listener(events));
        factory.next(Hook.CREATE, Action.REFUSE);
        assertThat(ask(Caller.ASYNC).failure()).isInstanceOf(ItemCreationException.class);
        Gate hung = factory.blockEvery(Hook.CREATE);
        Attempt patient = enqueue(Caller.ASYNC);
        Attempt impatient = enqueue(Caller.ASYNC, ofMillis(1_600));
        clock.advance(ofMillis(100));
        hung.awaitArrivals(1);

        clock.advance(SLOW_CREATION);
        hung.awaitArrivals(2);
        assertThat(impatient.failure())
                .hasMessageContaining("create has been running for 1500 ms")
                .hasNoCause();
        factory.always(Hook.CREATE, Action.NOTHING);
        clock.advance(SLOW_CREATION);

        patient.granted();
    }

    @Test
    void hungConnectsThatFillMaxConcurrentCreatesDoNotDelayRecovery() {
        start(plain());
        Gate hung = factory.blockEvery(Hook.CREATE);
        List<Attempt> callers =
                Stream.generate(() -> enqueue(Caller.ASYNC)).limit(20).toList();
        hung.awaitArrivals(8);
        factory.always(Hook.CREATE, Action.NOTHING);

        clock.advance(SLOW_CREATION);

        callers.forEach(Attempt::granted);
    }

    @Test
    void whenHungConnectsFillThePoolTheNewestIsStoppedToMakeRoom() {
        fromHereOnlyForBlockingHooks();
        start(plain().max(3).listener(events));
        Holding holder = hold();
        Gate hung = factory.gate();
        factory.always(Hook.CREATE, hung.interruptible());
        Attempt first = enqueue(Caller.ASYNC);
        enqueue(Caller.ASYNC);
        hung.awaitArrivals(2);
        factory.always(Hook.CREATE, Action.NOTHING);

        clock.advance(SLOW_CREATION);

        first.granted();
        assertThat(events.failedCreations).isEmpty();
        holder.release();
    }

    @Test
    void aFailureThatNobodyHadReasonToRetryChangesNothingLater() {
        start(plain().min(1).maxWaiters(5).listener(events));
        Holding holder = hold();
        factory.next(Hook.CREATE, Action.REFUSE);
        Attempt unlucky = enqueue(Caller.ASYNC);
        awaitFailedCreations(1);
        holder.release();
        unlucky.granted();
        clock.advance(ofSeconds(2));
        Gate create = factory.blockEvery(Hook.CREATE);

        var trying = inThread(() -> assertThat(pool.tryLease()).hasValueSatisfying(Lease::release));
        awaitStat(PoolStats::queued, 1);
        List<Attempt> burst =
                Stream.generate(() -> enqueue(Caller.ASYNC)).limit(50).toList();

        create.awaitArrivals(8);
        create.open();
        resultOf(trying);
        burst.forEach(Attempt::granted);
    }

    @ParameterizedTest
    @EnumSource(names = {"CREATE", "IS_READY", "PREPARE"})
    void aFirstLoginOfMoreThanASecondOpensOneConnection(Hook login) {
        factory.bornReady = false;
        start(checked());
        Gate slow = factory.blockNext(login);
        Attempt caller = enqueue(Caller.BLOCKING);
        slow.awaitArrivals(1);

        clock.pass(ofMillis(1_300), ofMillis(100));
        slow.open();

        caller.granted();
        assertThat(factory.calls(Hook.CREATE)).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aListenerThatClearsOnEveryFailureDefeatsNeitherTheBackOffNorTheCause(boolean onPreparation) {
        factory.always(Hook.IS_READY, Action.throwing(refused));
        start(checked());
        pool.addListener(new PoolListener() {
            @Override
            public void preparationFailed(String poolId, Throwable failure) {
                clearIf(onPreparation);
            }

            @Override
            public void creationFailed(String poolId, Throwable failure) {
                clearIf(!onPreparation);
            }

            private void clearIf(boolean condition) {
                if (condition) {
                    var unused = pool.clearAsync();
                }
            }
        });

        Attempt caller = ask(Caller.BLOCKING);
        until("an answer", () -> {
            if (pool.stats().totalDestroyed() == pool.stats().totalCreated()) {
                clock.advance(ofMillis(1));
            }
            return caller.isDone();
        });

        assertThat(caller.failure())
                .isInstanceOf(ItemPreparationException.class)
                .hasCause(refused);
        assertThat(factory.calls(Hook.IS_READY)).isLessThanOrEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCallerOrAClearGetsAPromptTryDuringALongPause(boolean byClear) {
        fromHereOnlyWhereAnEmptyPoolRemembers();
        factory.always(Hook.CREATE, Action.REFUSE);
        start(plain().min(1).failFast(false).listener(events));
        for (int failures = 1; failures < 12; failures++) {
            awaitFailedCreations(failures);
            clock.advance(ofSeconds(30));
        }
        awaitFailedCreations(12);
        factory.recover();
        clock.advance(ofSeconds(byClear ? 0 : 1));
        assertThat(factory.calls(Hook.CREATE)).isEqualTo(12);

        if (byClear) {
            pool.clear();
        }

        hold();
    }

    @EachCaller
    void callersWaitOutAFailureThatIsWorthRetryingAndNoOther(Caller caller) {
        factory.worthRetrying = refused::equals;
        factory.always(Hook.CREATE, Action.throwing(refused));
        start(plain().listener(events));
        Attempt patient = enqueue(caller);
        Attempt impatient = enqueue(caller, ofSeconds(2));
        until("the first timeout", () -> {
            awaitRest();
            clock.advance(ofMillis(100));
            return pool.stats().queued() == 1;
        });
        assertThat(impatient.failure())
                .isInstanceOf(LeaseTimeoutException.class)
                .hasCause(refused);

        IOException wrongPassword = new IOException("wrong password");
        factory.always(Hook.CREATE, Action.throwing(wrongPassword));
        until("the next attempt", () -> {
            clock.advance(ofMillis(10));
            return patient.isDone();
        });

        assertThat(patient.failure()).isInstanceOf(ItemCreationException.class).hasCause(wrongPassword);
    }

    @Test
    void whenOldItemsGoneWaitsForHoldersAndCreationsButNotForNewItems() {
        start(plain().max(4));
        Holding old = hold();
        Gate create = factory.blockNext(Hook.CREATE);
        Attempt fresh = enqueue(Caller.ASYNC);
        create.awaitArrivals(1);
        pool.clear();
        var gone = pool.whenOldItemsGone();
        fresh.granted();

        old.release();
        awaitAlive(2);
        assertThat(gone).isNotDone();
        create.open();

        resultOf(gone);
        assertThat(factory.aliveIds()).containsExactly(2);
        assertThat(pool.whenOldItemsGone()).isCompleted();
    }

    @Test
    void triesThatHangUntilAShortTimeoutStillBeginUnderTwoSecondsApart() {
        start(plain().max(20).creationTimeout(ofMillis(1_400)));
        Gate silence = factory.blockEvery(Hook.CREATE);
        enqueue(Caller.ASYNC, ofSeconds(60));
        clock.pass(ofSeconds(12), ofMillis(100));

        for (int round = 0; round < 5; round++) {
            int before = silence.arrivals();
            clock.pass(ofMillis(1_600), ofMillis(100));
            assertThat(silence.arrivals()).isGreaterThan(before);
        }
    }

    @Test
    void aDestroyThatHangsDoesNotKeepAStuckCreationFromBeingStopped() {
        fromHereOnlyForBlockingHooks();
        start(plain().min(1).max(3));
        Gate destroy = factory.blockNext(Hook.DESTROY);
        factory.next(Hook.CREATE, factory.gate().interruptible());
        factory.next(Hook.CREATE, factory.gate().interruptible());
        hold().invalidate();
        destroy.awaitArrivals(1);
        Attempt first = enqueue(Caller.ASYNC);
        enqueue(Caller.ASYNC);

        clock.pass(ofSeconds(2), ofMillis(100));

        first.granted();
    }

    @Test
    void norDoesALastItemThatIsKeptUntilTheNextIsMade() {
        fromHereOnlyForBlockingHooks();
        start(plain().max(3).maxUses(1));
        Hosting.keepLastItem(pool instanceof OverKeys<?, ?> over ? over.keyed : pool);
        Holding last = hold();
        factory.next(Hook.CREATE, factory.gate().interruptible());
        factory.next(Hook.CREATE, factory.gate().interruptible());
        last.release();
        Attempt first = enqueue(Caller.ASYNC);
        enqueue(Caller.ASYNC);

        clock.pass(ofSeconds(2), ofMillis(100));

        first.granted();
    }
}
