package dev.pooled;

import static dev.pooled.Action.throwing;
import static dev.pooled.Eventually.eventually;
import static dev.pooled.PoolOptions.NO_LIMIT;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** An item is made ready before it is lent. */
class ReadinessTest extends ContractFixture {
    @Test
    void theStartWaitsUntilMinItemsAreCreatedAndPrepared() {
        factory.bornReady = false;

        start(checked().min(3));

        assertThat(pool.stats().available()).isEqualTo(3);
        assertThat(factory.calls(Hook.PREPARE)).isEqualTo(3);
    }

    @EachCaller
    void everyLeaseIsCheckedOnceAndANewItemsFirstCheckServesItsWaiter(Caller caller) {
        start(checked().max(1));

        for (int leases = 1; leases <= 3; leases++) {
            ask(caller).granted().release();
            assertThat(factory.calls(Hook.IS_READY)).isEqualTo(leases);
        }
        assertThat(factory.calls(Hook.PREPARE)).isZero();
    }

    @EachCaller
    void anItemHandedStraightToAWaiterIsCheckedAndPreparedWithNoSecondCheck(Caller caller) {
        start(checked().max(1));
        Holding holder = hold();
        Attempt waiter = enqueue(caller);
        factory.killAll();

        holder.release();

        assertThat(waiter.granted().id()).isOne();
        assertThat(factory.calls(Hook.IS_READY)).isEqualTo(2);
        assertThat(factory.calls(Hook.PREPARE)).isOne();
    }

    @EachCaller
    void aLeaseWithNoTimeoutFailsWhenNewItemsAreNeverReady(Caller caller) {
        factory.bornReady = false;
        start(checkedWithoutPrepare().max(1).leaseTimeout(NO_LIMIT));

        assertThat(ask(caller).failure())
                .isInstanceOf(ItemPreparationException.class)
                .hasMessageContaining("isReady");

        awaitAlive();
        assertThat(factory.created()).isOne();
        assertThat(pool.stats().creationFailure()).isPresent();
    }

    static Stream<Arguments> readinessHooks() {
        return Caller.with(Hook.IS_READY, Hook.PREPARE);
    }

    @ParameterizedTest
    @MethodSource("readinessHooks")
    void aNewItemThatCannotBeMadeReadyIsDestroyedAndNeverLent(Caller caller, Hook hook) {
        factory.bornReady = false;
        start(checked().max(1));
        factory.next(hook, throwing(refused));

        assertThat(ask(caller).failure())
                .isInstanceOf(ItemPreparationException.class)
                .cause()
                .isSameAs(refused);

        clock.advance(LONGEST_BACK_OFF);
        assertThat(ask(caller).granted().id()).isEqualTo(2);
        assertThat(factory.aliveIds()).containsExactly(2);
    }

    @ParameterizedTest
    @MethodSource("readinessHooks")
    void whenAnExistingItemCannotBeMadeReadyTheLeaseGoesOnToAnother(Caller caller, Hook hook) {
        start(checked().min(1).max(1).listener(events));
        factory.killAll();
        Error failure = new StackOverflowError();
        factory.next(hook, throwing(failure));

        assertThat(ask(caller).granted().id()).isEqualTo(2);

        events.awaitDestroyed(DestroyReason.NOT_READY);
        eventually(() -> assertThat(events.failedPreparations).containsExactly(failure));
        assertThat(pool.stats())
                .returns(1L, PoolStats::preparationExceptions)
                .returns(0L, PoolStats::leaseExceptions)
                .returns(Optional.empty(), PoolStats::creationFailure);
    }

    @EachCaller
    void anItemWhosePreparationReturnsTooLateIsNeverLent(Caller caller) {
        start(checked().min(1).max(1));
        factory.killAll();
        Gate slow = factory.blockNext(Hook.PREPARE);
        Attempt waiter = enqueue(caller);
        slow.awaitArrivals(1);
        clock.advance(pool.options().preparationTimeout());
        awaitInterrupt(slow);

        slow.open();

        assertThat(waiter.granted().id()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"BLOCKING, false", "BLOCKING, true", "ASYNC, false", "ASYNC, true"})
    void afterAServerRestartTheFirstLeaseGetsAWorkingItem(Caller caller, boolean inline) {
        start(checkedWithoutPrepare().max(5).inlineReadyCheck(inline));
        hold(5).forEach(Holding::release);
        factory.killAll();

        assertThat(ask(caller).granted().item.ready).isTrue();

        assertThat(pool.stats().preparationExceptions())
                .as("a plain no is no exception")
                .isZero();
    }

    @EachCaller
    void skipReadyCheckWithinCountsExactlyFromTheLastPassedCheck(Caller caller) {
        start(checked().min(1).max(1).skipReadyCheckWithin(ofSeconds(1)));

        clock.advance(ofSeconds(1).minus(TICK));
        ask(caller, Duration.ZERO).granted().release();
        assertThat(factory.calls(Hook.IS_READY)).isOne();

        clock.advance(TICK.multipliedBy(2));
        ask(caller).granted().release();
        ask(caller).granted().release();
        assertThat(factory.calls(Hook.IS_READY)).isEqualTo(2);
    }

    @Test
    void anInlineCheckRunsOnTheCallerAndPrepareStillRunsOnAWorker() {
        fromHereOnlyForBlockingHooks();
        start(checked().min(1).max(1).inlineReadyCheck(true));

        hold().release();
        assertThat(factory.lastThreadName(Hook.IS_READY))
                .isEqualTo(Thread.currentThread().getName());
        assertThat(factory.calls(Hook.IS_READY)).isEqualTo(2);

        factory.killAll();
        assertThat(hold().item.ready).isTrue();
        assertThat(factory.lastThreadName(Hook.PREPARE)).startsWith("pooled-" + id);
        assertThat(factory.calls(Hook.IS_READY)).isEqualTo(3);
        assertThat(pool.stats().totalLeases()).isEqualTo(2);
    }

    @EachCaller
    void anInlineCheckThatThrowsCostsTheItemAndNotTheLease(Caller caller) {
        start(checked().min(1).max(1).inlineReadyCheck(true));
        factory.next(Hook.IS_READY, throwing(new AssertionError("broken check")));

        assertThat(ask(caller).granted().id()).isEqualTo(2);

        assertThat(pool.stats()).returns(1L, PoolStats::preparationExceptions).returns(1L, PoolStats::totalLeases);
    }

    @Test
    void anInlineCheckHasNoTimeout() {
        fromHereOnlyForBlockingHooks();
        start(checked().min(1).max(1).inlineReadyCheck(true));
        Gate slow = factory.blockNext(Hook.IS_READY);
        Attempt attempt = ask(Caller.BLOCKING);
        slow.awaitArrivals(1);

        clock.advance(ofMinutes(1));
        slow.open();

        assertThat(attempt.granted().id()).isOne();
        assertThat(slow.interrupts()).isZero();
    }

    @Test
    void aFactoryThatIsAStrategyIsUsedAsOneUnlessTheBuilderNamesAnother() {
        class Greeter implements ItemFactory<StringBuilder>, PreparationStrategy<StringBuilder> {
            @Override
            public StringBuilder create() {
                return new StringBuilder();
            }

            @Override
            public boolean isReady(StringBuilder item) {
                return !item.isEmpty();
            }

            @Override
            public void prepare(StringBuilder item) {
                item.append("hello");
            }
        }
        try (var own = Pool.builder(new Greeter()).build();
                var other =
                        Pool.builder(new Greeter()).preparation(item -> true).build()) {
            assertThat(own.call(StringBuilder::toString)).isEqualTo("hello");
            assertThat(other.call(StringBuilder::toString)).isEmpty();
        }
    }

    @Test
    void anInterruptedCallerCostsNoHealthyItemItsInlineCheck() {
        start(checked().min(5).max(5).inlineReadyCheck(true));
        factory.always(Hook.IS_READY, new CountDownLatch(0)::await);

        Thread.currentThread().interrupt();
        Throwable failure = catchThrowable(() -> pool.run(CountedItem::use));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure).matches(thrown -> thrown == null || thrown instanceof LeaseInterruptedException);
        awaitStat(PoolStats::available, 5);
        assertThat(factory.aliveIds()).containsExactly(1, 2, 3, 4, 5);
    }

    @ParameterizedTest
    @CsvSource({"BLOCKING, false", "BLOCKING, true", "ASYNC, false", "ASYNC, true"})
    void oneLeasePreparesOneStaleItemAndNotAllOfThem(Caller caller, boolean inline) {
        start(checked().min(5).max(5).inlineReadyCheck(inline));
        factory.killAll();
        Gate prepare = factory.blockEvery(Hook.PREPARE);
        Attempt attempt = ask(caller);
        prepare.awaitArrivals(1);
        assertThat(pool.stats().available()).isEqualTo(4);

        prepare.open();

        attempt.granted();
        assertThat(factory.calls(Hook.IS_READY)).isEqualTo(6);
        assertThat(pool.stats().available()).isEqualTo(4);
    }
}
