package dev.pooled;

import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.until;
import static dev.pooled.PoolOptions.NO_LIMIT;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** How the keys of a pool share its {@code max}. */
class KeyedTotalTest extends KeyedFixture {
    @EachCaller
    void aFullPoolEvictsOneItemAndThatIsTheLongestIdle(Caller caller) {
        start(keys().max(4));
        use("a", "b", "c", "d", "b", "c", "a", "d", "b");

        assertThat(keyOf(ask(caller, "e", null).granted())).isEqualTo("e");

        awaitKeys("a", "b", "d", "e");
        events.awaitDestroyed(DestroyReason.EVICTED);
    }

    @Test
    void aKeyInUseLosesItsLongIdleItemsBeforeAnotherLosesItsOnlyOne() {
        start(keys().max(4));
        List<Holding> burst = List.of(hold("hot"), hold("hot"), hold("hot"));
        burst.forEach(Holding::release);
        use("quiet", "hot", "new");

        awaitKeys("hot", "quiet", "new");
        assertThat(keyed.stats("hot").allocated()).isEqualTo(2);
    }

    @Test
    void aKeyThatHasAnItemGrowsAtTheCostOfAnIdleOne() {
        start(keys().max(2));
        use("a");
        hold("b");

        assertThat(keyed.tryLease("b")).get().satisfies(Lease::release);
        awaitKeys("b");
    }

    static Stream<Arguments> waysToFreeAPlace() {
        return Caller.with("release", "invalidate", "failed reset", "clear", "expiry");
    }

    @ParameterizedTest
    @MethodSource("waysToFreeAPlace")
    void whateverFreesAPlaceServesAnotherKey(Caller caller, String way) {
        start(keys().max(1).maxLifetime(ofSeconds(10)));
        Holding holder = hold("a");
        Attempt other = enqueueFor(caller, "b");

        switch (way) {
            case "invalidate" -> holder.invalidate();
            case "failed reset" -> factory.next(Hook.RESET, Action.REFUSE);
            case "clear" -> keyed.clear("a");
            case "expiry" -> clock.advance(ofSeconds(10));
            default -> {}
        }
        holder.release();
        if (way.equals("release")) {
            clock.advance(NEXT_LOOK);
        }

        assertThat(keyOf(other.granted())).isEqualTo("b");
    }

    @EachCaller
    void aFailedCreateFreesItsPlaceForAnotherKey(Caller caller) {
        start(keys().max(1));
        Gate slow = factory.gate();
        connecting.put("a", slow.then(Action.REFUSE));
        Attempt failing = enqueueFor(caller, "a");
        Attempt other = enqueueFor(caller, "b");

        slow.open();

        assertThat(failing.failure()).isInstanceOf(ItemCreationException.class);
        assertThat(keyOf(other.granted())).isEqualTo("b");
    }

    @EachCaller
    void aKeyAtItsOwnCapHoldsUpNoOtherAndEvictsNothing(Caller caller) {
        start(keys().max(3).maxPerKey(1));
        use("idle");
        hold("a");
        Attempt second = enqueueFor(caller, "a");

        hold("b");
        clock.pass(ofSeconds(1), NEXT_LOOK);

        assertStillWaiting(second);
        assertThat(factory.destroyed()).isZero();
    }

    @EachCaller
    void aBusyKeyYieldsToAQuietOneOnceThatHasWaited(Caller caller) {
        start(keys().max(2).fair(true));
        Holding first = hold("busy");
        hold("busy");
        List<Attempt> crowd = List.of(enqueueFor(caller, "busy"), enqueueFor(caller, "busy"));
        Attempt quiet = enqueueFor(caller, "quiet");

        first.release();
        Holding reused = crowd.get(0).granted();
        assertThat(reused.id()).isEqualTo(first.id());
        clock.advance(TURN);
        reused.release();

        assertThat(keyOf(quiet.granted())).isEqualTo("quiet");
        assertStillWaiting(crowd.get(1));
    }

    @EachCaller
    void anEvictedItemWhoseDestroyHangsKeepsItsPlaceAndHoldsUpNobodyForLong(Caller caller) {
        start(keys().max(2));
        use("a", "b");
        Gate hung = factory.blockNext(Hook.DESTROY);
        Attempt hasty = enqueueFor(caller, "c", ofMillis(500));
        hung.awaitArrivals(1);

        use("b");
        clock.advance(ofMillis(500));
        assertThat(hasty.failure()).isInstanceOf(LeaseTimeoutException.class);
        assertThat(factory.created()).isEqualTo(2);

        Attempt patient = enqueueFor(caller, "c");
        clock.advance(ofMillis(500));
        clock.advance(NEXT_LOOK);
        assertThat(keyOf(patient.granted())).isEqualTo("c");
        awaitKeys("a", "c");
    }

    @Test
    void aReleaseThatFreesAPlaceNeitherDestroysNorCreates() {
        start(keys().max(1));
        Holding holder = hold("a");
        Attempt other = enqueueFor(Caller.ASYNC, "b");
        clock.advance(TURN);
        Gate destroy = factory.blockNext(Hook.DESTROY);
        Gate create = factory.blockNext(Hook.CREATE);

        holder.release();

        destroy.awaitArrivals(1);
        destroy.open();
        create.awaitArrivals(1);
        create.open();
        other.granted();
    }

    @EachCaller
    void callersWhoFailOrLeaveCostNeitherTheKeyNorTheTotalAPlace(Caller caller) {
        start(keys().max(2).maxPerKey(2));
        connecting.put("down", Action.REFUSE);
        assertThat(ask(caller, "down", null).failure()).isInstanceOf(ItemCreationException.class);
        List<Holding> all = List.of(hold("a"), hold("a"));
        Attempt timesOut = enqueueFor(caller, "b", ofMillis(10));
        Attempt leaves = enqueueFor(caller, "c");

        clock.advance(ofMillis(10));
        leaves.giveUp().run();
        assertThat(timesOut.failure()).isInstanceOf(LeaseTimeoutException.class);
        leaves.failure();
        all.forEach(Holding::release);
        clock.pass(ofSeconds(4), ofSeconds(1));

        awaitKeys("a");
        assertThat(factory.destroyed()).isZero();
        hold("b");
        hold("b");
    }

    @Test
    void anItemThatComesBackFromABackgroundCheckCanBeEvicted() {
        start(keys().max(1).preparation(factory.strategy()).keepAlive(ofSeconds(1)));
        use("a");
        Gate check = factory.blockNext(Hook.IS_READY);
        clock.pass(ofMillis(1_250), ofMillis(125));
        check.awaitArrivals(1);
        Attempt other = enqueueFor(Caller.ASYNC, "b");

        check.open();
        until("the other key to be served", () -> {
            clock.advance(ofMillis(1));
            return other.isDone();
        });

        assertThat(keyOf(other.granted())).isEqualTo("b");
    }

    @Test
    void demandBeatsMinimumsThatAddUpToMoreThanTheTotal() {
        start(keys().min(2).max(3));
        keyed.fill("a");
        keyed.fill("b");
        assertThat(List.of(keyed.stats("a").allocated(), keyed.stats("b").allocated()))
                .containsExactly(2, 1);

        use("c");
        clock.pass(ofSeconds(10), ofMillis(100));

        assertThat(factory.created()).isEqualTo(4);
        awaitKeys("a", "b", "c");
    }

    @Test
    void aKeyBelowItsMinimumIsRefilledOnceAPlaceIsFree() {
        start(keys().min(1).max(2).maxPerKey(2));
        use("a");
        Holding other = hold("b");
        keyed.resize(2, 2);
        connecting.put("b", Action.REFUSE);

        other.invalidate();

        eventually(() -> assertThat(keyed.stats("a").available()).isEqualTo(2));
        keyed.resize(0, 2);
    }

    @EachCaller
    void aDeadHostsFailureAndBackOffStayWithItsKey(Caller caller) {
        start(keys().max(4));
        connecting.put("dead", Action.REFUSE);
        assertThat(ask(caller, "dead", null).failure()).isInstanceOf(ItemCreationException.class);

        hold("alive");
        Attempt retry = enqueueFor(caller, "dead");

        assertStillWaiting(retry);
        assertThat(events.failedCreations).hasSize(1);
        assertThat(keyed.stats("alive").creationFailure()).isEmpty();
        assertThat(keyed.stats("dead").creationFailure()).isPresent();
    }

    @Test
    void aDeadHostsHungCreatesTakeNoMoreThanThreeQuartersOfTheTotal() {
        start(keys().max(4).maxConcurrentCreates(4).leaseTimeout(NO_LIMIT));
        Gate hung = factory.gate();
        connecting.put("dead", hung);
        IntStream.range(0, 10).forEach(caller -> enqueueFor(Caller.ASYNC, "dead"));
        hung.awaitArrivals(3);

        clock.pass(ofMinutes(2), ofSeconds(1));
        hold("alive");

        assertThat(hung.arrivals()).isEqualTo(3);
    }

    @Test
    void theRetriesOfSeveralDeadHostsLeaveAQuarterOfTheTotal() {
        start(keys().max(8).leaseTimeout(NO_LIMIT));
        Gate hung = factory.gate();
        for (int host = 0; host < 4; host++) {
            connecting.put("dead" + host, hung);
            enqueueFor(Caller.ASYNC, "dead" + host);
        }
        hung.awaitArrivals(4);

        clock.advance(ofSeconds(2));
        hung.awaitArrivals(6);
        clock.pass(ofMinutes(1), ofSeconds(1));
        hold("a");
        hold("b");

        assertThatThrownBy(() -> keyed.lease("c", Duration.ZERO))
                .hasMessageContaining("6 of them for creations that have not ended");
    }

    @Test
    void aKeyWhoseDestroyHangsIsNotAskedForItsNextItem() {
        start(keys().max(3));
        List.of(hold("dead"), hold("dead")).forEach(Holding::release);
        use("alive");
        Gate hung = factory.blockNext(Hook.DESTROY);
        Attempt third = enqueueFor(Caller.ASYNC, "third");
        hung.awaitArrivals(1);

        clock.advance(ofSeconds(1));
        clock.advance(NEXT_LOOK);

        third.granted();
        awaitKeys("dead", "third");
    }

    @Test
    void droppedLeasesComeBackWhileOtherKeysTakeTurnsOnWhatIsLeft() {
        start(keys().max(2));
        use("dropped");
        Eventually.untilCollected(
                "the lease",
                List.of(new WeakReference<>(keyed.leaseAsync("dropped").join())));

        use("a", "b", "a", "b", "a");

        awaitKeys("a", "b");
    }

    @Test
    void manyDeadHostsDoNotKeepTheWorkersFromALiveOne() {
        start(keys().max(400).maxConcurrentCreates(1));
        Gate hung = factory.gate();
        for (int host = 0; host < 257; host++) {
            connecting.put("dead" + host, hung);
            enqueueFor(Caller.ASYNC, "dead" + host, ofSeconds(1));
        }
        hung.awaitArrivals(257);
        Attempt alive = enqueueFor(Caller.ASYNC, "alive");

        clock.advance(ofSeconds(1));
        clock.advance(ofMillis(500));

        assertThat(keyOf(alive.granted())).isEqualTo("alive");
    }

    @Test
    void shrinkingTheTotalTakesIdleItemsFirstAndThenThoseThatComeBack() {
        start(keys().max(3));
        use("a");
        Holding b = hold("b");
        Holding c = hold("c");

        keyed.resize(0, 1);
        awaitKeys("b", "c");
        b.release();
        awaitKeys("c");
        c.release();

        assertThat(keyed.stats("c").available()).isEqualTo(1);
    }

    @Test
    void aLeaseThatAFrameworkDroppedUnusedGoesToAnotherKey() {
        start(keys().max(1));
        use("a");
        Eventually.untilCollected(
                "the lease", List.of(new WeakReference<>(keyed.leaseAsync("a").join())));
        Attempt other = ask(Caller.ASYNC, "b", null);

        clock.advance(TURN);

        assertThat(keyOf(other.granted())).isEqualTo("b");
    }

    @Test
    void oneObjectForTwoKeysIsACreationFailure() {
        Object only = new Object();
        try (KeyedPool<String, Object> sloppy = KeyedPool.<String, Object>builder(key -> only)
                .environment(environment)
                .build()) {
            sloppy.lease("a").release();

            assertThatThrownBy(() -> sloppy.lease("b")).hasMessageContaining("already in the pool");
        }
    }
}
