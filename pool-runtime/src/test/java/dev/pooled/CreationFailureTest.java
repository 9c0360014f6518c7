package dev.pooled;

import static dev.pooled.Action.throwing;
import static dev.pooled.Eventually.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A failing backend gets no storm, and callers get the truth. */
class CreationFailureTest extends ContractFixture {
    @EachCaller
    void aBadPasswordFailsTheLeaseAtOnceAndIsNotBlamedAfterRecovery(Caller caller) {
        start(plain().max(1));
        factory.next(Hook.CREATE, throwing(refused));

        assertThat(ask(caller).failure())
                .isInstanceOf(ItemCreationException.class)
                .hasMessageContaining(id)
                .cause()
                .isSameAs(refused);
        assertThat(pool.stats().creationFailure()).containsSame(refused);

        clock.advance(LONGEST_BACK_OFF);
        hold();
        assertThat(pool.stats().creationFailure()).isEmpty();
        Attempt waiter = enqueue(caller);
        clock.advance(ofSeconds(30));
        assertThat(waiter.failure())
                .hasMessageContaining("exhausted")
                .hasMessageNotContaining("refused")
                .hasNoCause();
    }

    @EachCaller
    void aCallerWhoArrivedDuringAFailingAttemptGetsAnAttemptOfItsOwn(Caller caller) {
        start(plain().max(1));
        Gate connect = factory.gate();
        factory.next(Hook.CREATE, connect.then(throwing(refused)));
        Attempt first = enqueue(caller);
        connect.awaitArrivals(1);
        Attempt second = enqueue(caller);

        connect.open();

        assertThat(first.failure())
                .isInstanceOf(ItemCreationException.class)
                .cause()
                .isSameAs(refused);
        clock.advance(LONGEST_BACK_OFF);
        assertThat(second.granted().id()).isOne();
    }

    @EachCaller
    void afterAFailureOneAttemptIsMadeForAllWaitersAndFailsThemAll(Caller caller) {
        start(plain().max(10));
        factory.always(Hook.CREATE, throwing(refused));
        ask(caller).failure();
        List<Attempt> waiters = Stream.generate(() -> enqueue(caller)).limit(5).toList();
        assertThat(factory.calls(Hook.CREATE)).isOne();

        clock.advance(LONGEST_BACK_OFF);

        assertThat(waiters)
                .allSatisfy(waiter -> assertThat(waiter.failure()).cause().isSameAs(refused));
        assertThat(factory.calls(Hook.CREATE)).isEqualTo(2);
    }

    @Test
    void oneSuccessEndsTheBackOffAndCreationsRunSideBySideAgain() {
        start(plain().max(10));
        factory.next(Hook.CREATE, throwing(refused));
        ask(Caller.ASYNC).failure();
        Gate probe = factory.blockNext(Hook.CREATE);
        Gate others = factory.blockEvery(Hook.CREATE);
        for (int i = 0; i < 5; i++) {
            enqueue(Caller.ASYNC);
        }
        clock.advance(LONGEST_BACK_OFF);
        probe.awaitArrivals(1);
        clock.pass(ofMillis(1_500).minus(TICK), ofMillis(500));
        assertThat(others.arrivals()).isZero();

        probe.open();

        others.awaitArrivals(4);
    }

    @Test
    void attemptsBackOffWithACapAndJitterAndThePoolRefillsAfterRecovery() {
        fromHereOnlyWhereAnEmptyPoolRemembers();
        factory.always(Hook.CREATE, Action.REFUSE);
        start(plain().min(5).maxConcurrentCreates(1).failFast(false).listener(events));
        awaitFailedCreations(1);

        List<Long> pauses =
                Stream.generate(this::millisUntilNextAttempt).limit(14).toList();

        assertThat(pauses.get(0)).isBetween(50L, 100L);
        assertThat(pauses.subList(0, 9)).isSorted();
        assertThat(pauses.subList(9, 14)).allSatisfy(pause -> assertThat(pause).isBetween(15_000L, 30_000L));
        assertThat(Set.copyOf(pauses.subList(9, 14))).as("jitter").hasSizeGreaterThan(1);

        factory.recover();
        clock.advance(ofSeconds(30));
        awaitStat(PoolStats::available, 5);
    }

    private long millisUntilNextAttempt() {
        int failures = events.failedCreations.size();
        Duration pause = clock.untilUpkeep();
        clock.advance(pause.minus(TICK));
        assertThat(factory.calls(Hook.CREATE)).isEqualTo(failures);
        clock.advance(TICK);
        awaitFailedCreations(failures + 1);
        return pause.toMillis();
    }

    @Test
    void attemptsStopAtClose() {
        factory.always(Hook.CREATE, throwing(refused));
        start(plain().min(1).failFast(false).listener(events));
        awaitFailedCreations(1);

        pool.close();
        clock.pass(ofSeconds(5), ofSeconds(1));

        assertThat(factory.calls(Hook.CREATE)).isOne();
    }

    @EachCaller
    void whenTheServerAllowsNoMoreCallersWaitForTheItemsThereAre(Caller caller) {
        start(plain().max(10).listener(events));
        Holding holder = hold();
        factory.always(Hook.CREATE, throwing(refused));
        Attempt served = enqueue(caller);
        awaitFailedCreations(1);
        assertStillWaiting(served);

        holder.release();
        assertThat(served.granted().id()).isOne();

        Attempt late = enqueue(caller, ofSeconds(2));
        clock.advance(ofSeconds(2));
        assertThat(late.failure())
                .isInstanceOf(LeaseTimeoutException.class)
                .hasMessageContaining("connection refused")
                .cause()
                .isSameAs(refused);
    }

    @EachCaller
    void aFailureFailsNobodyWhileAnotherItemIsBeingMade(Caller caller) {
        start(plain().max(2).listener(events));
        Gate slow = factory.blockNext(Hook.CREATE);
        factory.next(Hook.CREATE, throwing(refused));
        Attempt first = enqueue(caller);
        slow.awaitArrivals(1);
        Attempt second = enqueue(caller);
        awaitFailedCreations(1);
        assertStillWaiting(first, second);

        slow.open();

        assertThat(List.of(first.granted().id(), second.granted().id())).containsExactlyInAnyOrder(1, 2);
    }

    @Test
    void anEmptyPoolShowsItsFailureUntilACreationSucceeds() {
        start(plain().max(1));
        factory.next(Hook.CREATE, throwing(refused));
        ask(Caller.ASYNC).failure();

        clock.pass(Duration.ofMinutes(5), ofSeconds(10));
        assertThat(pool.stats().creationFailure()).containsSame(refused);

        hold().release();
        assertThat(pool.stats().creationFailure()).isEmpty();
    }

    @Test
    void aPoolWithItemsForgetsAFailureForGoodOnceItHasHadNoReasonToTryForThirtySeconds() {
        fromHereOnlyWithoutKeys();
        start(plain().max(2).listener(events));
        Holding holder = hold();
        factory.next(Hook.CREATE, throwing(refused));
        Attempt second = enqueue(Caller.ASYNC);
        awaitFailedCreations(1);
        second.abandon();

        clock.advance(ofSeconds(29));
        assertThat(pool.stats().creationFailure()).containsSame(refused);
        clock.advance(ofSeconds(3));
        assertThat(pool.stats().creationFailure()).isEmpty();

        holder.invalidate();
        awaitAlive();
        assertThat(pool.stats().creationFailure()).isEmpty();
    }

    static Stream<Throwable> failures() {
        return Stream.of(new IOException("refused"), new InterruptedException(), new NoClassDefFoundError("Driver"));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void aFailedCreateGivesItsPlaceBack(Throwable failure) {
        factory.next(Hook.CREATE, Action.NOTHING);
        factory.next(Hook.CREATE, throwing(failure));
        start(plain().min(3).max(3).maxConcurrentCreates(1).failFast(false).listener(events));
        awaitStat(PoolStats::creationFailure, Optional.of(failure));

        clock.advance(LONGEST_BACK_OFF);

        awaitStat(PoolStats::available, 3);
    }

    @EachCaller
    void aNullItemIsACreationFailureThatLosesNoPlace(Caller caller) {
        AtomicBoolean broken = new AtomicBoolean(true);
        start(poolWhoseCreate(() -> broken.getAndSet(false) ? null : factory.create())
                .max(1));

        assertThat(ask(caller).failure())
                .isInstanceOf(ItemCreationException.class)
                .hasMessageContaining("null");
    }

    @EachCaller
    void anItemThatIsAlreadyInThePoolIsACreationFailureAndIsLeftAlone(Caller caller) {
        AtomicReference<CountedItem> singleton = new AtomicReference<>();
        start(poolWhoseCreate(() -> singleton.get() == null ? factory.create() : singleton.get())
                .max(2));
        singleton.set(hold().item);

        Attempt second = enqueue(caller);

        eventually(() -> assertThat(pool.stats().creationFailure()).isPresent());
        assertThat(pool.stats().creationFailure().orElseThrow()).hasMessageContaining("already");
        assertStillWaiting(second);
        assertThat(factory.calls(Hook.DESTROY)).isZero();
        singleton.set(null);
    }

    private PoolBuilder<CountedItem> poolWhoseCreate(Callable<CountedItem> create) {
        fromHereOnlyWithoutKeys();
        return Pool.builder(new ItemFactory<CountedItem>() {
                    @Override
                    public CountedItem create() throws Exception {
                        return create.call();
                    }

                    @Override
                    public void destroy(CountedItem item) throws Exception {
                        factory.destroy(item);
                    }
                })
                .name(id)
                .environment(environment);
    }

    @EachCaller
    void anItemThatIsTooOldOnArrivalIsACreationFailureAndNoHotLoop(Caller caller) {
        start(checked().max(1).maxLifetime(ofSeconds(1)));
        factory.always(Hook.IS_READY, () -> clock.jump(ofSeconds(1)));

        assertThat(ask(caller).failure())
                .isInstanceOf(ItemPreparationException.class)
                .hasMessageContaining("maxLifetime");

        assertThat(factory.calls(Hook.CREATE)).isOne();
    }

    @Test
    void anOutageIsLoggedAsOneWarningHoweverManyAttemptsItCatches() {
        Gate connect = factory.gate();
        factory.always(Hook.CREATE, connect.then(Action.REFUSE));
        start(plain().min(5).failFast(false).listener(events));
        connect.awaitArrivals(5);

        connect.open();

        eventually(() -> assertThat(log.levels()).hasSize(5).containsOnlyOnce(Level.WARNING));
    }
}
