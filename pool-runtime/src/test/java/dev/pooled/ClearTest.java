package dev.pooled;

import static dev.pooled.Action.throwing;
import static dev.pooled.Eventually.failureOf;
import static dev.pooled.Eventually.resultOf;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A clear retires every item that exists, and never waits for holders. */
class ClearTest extends ContractFixture {
    private CompletableFuture<Void> clear(Caller caller) {
        return caller == Caller.ASYNC ? pool.clearAsync() : inThread(pool::clear);
    }

    @EachCaller
    void leasedIdleAndHalfCreatedItemsAreAllRetired(Caller caller) {
        start(plain().max(3).listener(events));
        Holding leased = hold();
        Holding idle = hold();
        Gate create = factory.blockNext(Hook.CREATE);
        Attempt gaveUp = enqueue(caller);
        create.awaitArrivals(1);
        gaveUp.abandon();
        idle.release();

        resultOf(clear(caller));

        assertThat(factory.aliveIds()).containsExactly(1);
        assertThat(leased.lease.get().id).isOne();
        create.open();
        events.awaitDestroyed(DestroyReason.CLEARED, DestroyReason.CLEARED);
        List<Holding> fresh = hold(2);
        Attempt waiter = enqueue(caller);
        leased.release();
        assertThat(waiter.granted().id()).isEqualTo(6);
        assertThat(fresh).extracting(Holding::id).containsExactly(4, 5);
        assertThat(factory.calls(Hook.RESET))
                .as("a cleared item is still reset")
                .isEqualTo(2);
    }

    @ParameterizedTest
    @MethodSource("hooksOfALease")
    void aWaiterDoesNotGetAnItemThatWasInsideAHookAtTheClear(Caller caller, Hook hook) {
        start(checked().max(1));
        if (hook != Hook.CREATE) {
            hold().release();
            factory.killAll();
        }
        Gate slow = factory.blockNext(hook);
        Attempt waiter = enqueue(caller);
        slow.awaitArrivals(1);

        var clearing = pool.clearAsync();
        slow.open();

        assertThat(waiter.granted().id()).isEqualTo(2);
        resultOf(clearing);
    }

    @Test
    void anItemInsideResetAtTheClearIsRetired() {
        start(plain().max(1));
        Gate reset = factory.blockNext(Hook.RESET);
        var unused = inThread(hold()::release);
        reset.awaitArrivals(1);

        pool.clear();
        reset.open();

        assertThat(hold().id()).isEqualTo(2);
    }

    @EachCaller
    void itReturnsOnlyWhenIdleItemsAreDestroyedAndThePoolIsBackAtMin(Caller caller) {
        start(plain().min(2).max(2));
        Gate destroy = factory.blockNext(Hook.DESTROY);
        Gate create = factory.blockEvery(Hook.CREATE);

        var clearing = clear(caller);

        create.awaitArrivals(1);
        destroy.open();
        create.awaitArrivals(2);
        assertThat(clearing).isNotDone();
        create.open();
        resultOf(clearing);
        assertThat(factory.aliveIds()).containsExactly(3, 4);
        assertThat(pool.stats().available()).isEqualTo(2);
    }

    @EachCaller
    void itDoesNotWaitForHoldersEvenWhenTheyHaveEveryItem(Caller caller) {
        start(plain().min(2).max(2));
        List<Holding> holders = hold(2);

        resultOf(clear(caller));

        holders.forEach(Holding::release);
        awaitAlive(3, 4);
    }

    @EachCaller
    void itThrowsTheFirstCreationFailureAndRefillingGoesOn(Caller caller) {
        start(plain().min(1));
        factory.next(Hook.CREATE, throwing(refused));

        assertThat(failureOf(clear(caller)))
                .isInstanceOf(ItemCreationException.class)
                .cause()
                .isSameAs(refused);

        fromHereOnlyWhereAnEmptyPoolRemembers();
        clock.advance(LONGEST_BACK_OFF);
        awaitAlive(2);
    }

    @EachCaller
    void itTimesOutAfterLeaseTimeoutAndRefillingGoesOn(Caller caller) {
        start(plain().min(1).max(1).leaseTimeout(ofSeconds(2)));
        Gate destroy = factory.blockNext(Hook.DESTROY);
        var clearing = clear(caller);
        destroy.awaitArrivals(1);

        clock.advance(ofSeconds(2).minus(TICK));
        assertThat(clearing).isNotDone();
        clock.advance(TICK);

        assertThat(failureOf(clearing))
                .isInstanceOf(LeaseTimeoutException.class)
                .hasMessageContaining(id);
        assertThat(pool.stats().leaseExceptions()).isZero();
        destroy.open();
        awaitAlive(2);
    }

    @Test
    void overlappingClearsBothEnd() {
        start(plain().min(1).max(1));
        Gate create = factory.blockNext(Hook.CREATE);
        var first = pool.clearAsync();
        create.awaitArrivals(1);

        var second = pool.clearAsync();
        create.open();

        resultOf(first);
        resultOf(second);
        assertThat(factory.aliveIds()).containsExactly(3);
    }

    @EachCaller
    void closingFailsAClearInProgressAndAnyLaterOne(Caller caller) {
        start(plain().min(1));
        Gate create = factory.blockNext(Hook.CREATE);
        var clearing = clear(caller);
        create.awaitArrivals(1);

        var unused = pool.closeAsync();

        assertThat(failureOf(clearing)).isInstanceOf(PoolClosedException.class);
        assertThat(failureOf(clear(caller))).isInstanceOf(PoolClosedException.class);
    }

    @Test
    void aClearEndsOnceMinItemsAreMadeEvenIfTheyNeverExistTogether() {
        start(plain().min(2).max(2).maxUses(1).maxConcurrentCreates(1));
        Gate first = factory.blockNext(Hook.CREATE);
        Gate second = factory.blockNext(Hook.CREATE);
        factory.blockEvery(Hook.CREATE);
        var cleared = pool.clearAsync();
        Attempt user = enqueue(Caller.ASYNC);
        first.open();
        user.granted().release();
        assertThat(cleared).isNotDone();

        second.open();

        Eventually.resultOf(cleared);
        assertThat(pool.stats().available()).isOne();
    }
}
