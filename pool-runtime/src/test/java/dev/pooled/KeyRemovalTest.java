package dev.pooled;

import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.failureOf;
import static dev.pooled.Eventually.resultOf;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** {@code remove(key)}. */
class KeyRemovalTest extends KeyedFixture {
    @Test
    void theKeyIsGoneWithItsItemsThoughItHasAMinimum() {
        start(keys().min(2));
        keyed.fill("a");
        keyed.fill("b");

        keyed.remove("a");

        assertThat(keyed.keys()).containsExactly("b");
        assertThat(factory.aliveIds()).containsExactlyInAnyOrder(3, 4);
        assertThat(factory.created()).isEqualTo(4);
        events.awaitDestroyed(DestroyReason.CLEARED, DestroyReason.CLEARED);
    }

    @Test
    void aLeasedItemStaysWithItsHolderAndIsNotReplacedHoweverLongThatTakes() {
        start(keys().min(2).maxLifetime(ofSeconds(100)));
        keyed.fill("a");
        Holding holder = hold("a");

        keyed.remove("a");
        keyed.clear();
        clock.pass(ofSeconds(110), ofSeconds(1));
        assertThat(factory.aliveIds()).containsExactly(holder.id());
        holder.release();

        awaitKeys();
        assertThat(factory.calls(Hook.CREATE)).isEqualTo(2);
    }

    @Test
    void anItemInCreationIsDestroyedWhenItArrives() {
        start(keys().min(1));
        Gate create = factory.blockNext(Hook.CREATE);
        var filled = inThread(() -> keyed.fill("a"));
        create.awaitArrivals(1);

        keyed.remove("a");
        resultOf(filled);
        create.open();

        awaitKeys();
        assertThat(factory.calls(Hook.CREATE)).isOne();
        assertThat(factory.aliveIds()).isEmpty();
    }

    @Test
    void removingAKeyAfterEachFailureDoesNotHammerItsBackend() {
        start(keys());
        AtomicInteger attempts = new AtomicInteger();
        connecting.put("a", () -> {
            attempts.incrementAndGet();
            throw refused;
        });
        // The first may stand for a repair, and cuts one pause short.
        for (int round = 0; round < 2; round++) {
            assertThatThrownBy(() -> keyed.lease("a")).isInstanceOf(ItemCreationException.class);
            keyed.remove("a");
        }

        Attempt third = enqueueFor(Caller.ASYNC, "a");
        clock.awaitRound();
        assertThat(attempts).hasValue(2);

        third.abandon();
        clock.pass(ofSeconds(4), ofSeconds(1));
        awaitKeys();
    }

    @EachCaller
    void aCallerWhoWaitsGetsANewItem(Caller caller) {
        start(keys().maxPerKey(1));
        Holding holder = hold("a");
        Attempt waiting = enqueueFor(caller, "a");

        keyed.remove("a");
        holder.release();

        assertThat(waiting.granted().id()).isEqualTo(2);
    }

    @Test
    void aLeaseOrAFillBringsTheMinimumBack() {
        start(keys().min(3));
        keyed.fill("a");
        keyed.fill("b");
        hold("a");
        hold("b");
        keyed.remove("a");
        keyed.remove("b");

        use("a");
        keyed.fill("b");

        assertThat(keyed.stats("b").allocated()).isEqualTo(3);
        eventually(() -> assertThat(keyed.stats("a").allocated()).isEqualTo(3));
    }

    @Test
    void theFutureWaitsForDestroyWithinTheLeaseTimeout() {
        start(keys().leaseTimeout(ofSeconds(5)));
        use("a", "b");
        Gate destroy = factory.blockEvery(Hook.DESTROY);
        var late = keyed.removeAsync("a");
        destroy.awaitArrivals(1);
        clock.advance(ofSeconds(5));
        assertThat(failureOf(late)).hasMessageContaining("waiting for remove to finish");

        var inTime = keyed.removeAsync("b");
        assertThat(inTime).isNotDone();
        destroy.open();

        resultOf(inTime);
        awaitKeys();
    }

    @Test
    void aClosedPoolRefuses() {
        start(keys());
        keyed.close();

        assertThatThrownBy(() -> keyed.remove("a")).isInstanceOf(PoolClosedException.class);
        assertThat(failureOf(keyed.removeAsync("a"))).isInstanceOf(PoolClosedException.class);
    }
}
