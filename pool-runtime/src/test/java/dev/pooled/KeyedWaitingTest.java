package dev.pooled;

import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.resultOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Callers who wait for a place that other keys hold. */
class KeyedWaitingTest extends KeyedFixture {
    @EachCaller
    void oneDeadlineCoversTheTotalAndTheCreationAndNeedsNoOtherTraffic(Caller caller) {
        start(keys().max(1));
        Holding holder = hold("a");
        Gate slow = factory.blockNext(Hook.CREATE);
        Attempt other = enqueueFor(caller, "b", ofSeconds(1));

        clock.advance(ofMillis(600));
        holder.release();
        slow.awaitArrivals(1);
        clock.advance(ofMillis(400).minus(TICK));
        assertStillWaiting(other);
        clock.advance(TICK);

        assertThat(other.failure()).isInstanceOf(LeaseTimeoutException.class);
    }

    @EachCaller
    void aTimeoutNamesTheTotalAndTheHoldersOfOtherKeysButNoKey(Caller caller) {
        start(keys().max(1));
        hold("a" + CountedItem.SECRET);
        Attempt other = enqueueFor(caller, "b" + CountedItem.SECRET, ofSeconds(1));

        clock.advance(ofSeconds(1));

        assertThat(other.failure())
                .hasMessageContainingAll(
                        "all 1 places of max are taken",
                        "held by \"" + Thread.currentThread().getName())
                .hasMessageNotContaining(CountedItem.SECRET);
        assertThat(keyed.stats().exhausted()).isTrue();
        eventually(() -> assertThat(log.text()).contains("callers are timing out"));
    }

    @Test
    void aShortageOfPlacesIsLoggedOnceAndSoIsItsEnd() {
        start(keys().max(1));
        Holding holder = hold("a");
        Stream.of("b", "c")
                .forEach(key -> assertThatThrownBy(() -> keyed.lease(key, Duration.ZERO))
                        .isInstanceOf(LeaseTimeoutException.class));
        eventually(() -> assertThat(log.levels()).containsExactly(Level.WARNING));

        holder.release();
        use("b");
        clock.advance(ofSeconds(1));

        eventually(() -> assertThat(log.levels()).containsExactly(Level.WARNING, Level.INFO));
    }

    @Test
    void anOutageOfManyKeysWithoutLabelsIsOneWarning() {
        start(keys());
        factory.always(Hook.CREATE, Action.REFUSE);

        Stream.of("a", "b", "c")
                .forEach(key -> assertThatThrownBy(() -> keyed.lease(key)).isInstanceOf(ItemCreationException.class));

        assertThat(log.levels()).containsOnlyOnce(Level.WARNING);
    }

    @Test
    void oneExhaustedKeyDoesNotMakeThePoolExhausted() {
        start(keys().max(2).maxPerKey(1));
        hold("a");

        assertThatThrownBy(() -> keyed.lease("a", Duration.ZERO))
                .hasMessageContainingAll("the key is exhausted", "maxPerKey=1");

        assertThat(keyed.stats("a").exhausted()).isTrue();
        assertThat(keyed.stats().exhausted()).isFalse();
    }

    @Test
    void aLabelNamesTheKeyOnOneLineInMessagesAndInTheLog() {
        start(keys().max(1).keyLabel(key -> key.split(":", -1)[0]));
        String key = "acme\ninc:" + CountedItem.SECRET;
        connecting.put(key, Action.REFUSE);

        assertThatThrownBy(() -> keyed.lease(key)).hasMessageStartingWith(id + " for \"acme inc\": could not create");
        assertThat(log.text()).contains(id + " for \"acme inc\": could not add an item");
    }

    @Test
    void whatALabelThrowsReachesTheCallerEvenIfItIsChecked() {
        start(keys().keyLabel(key -> key.equals("a") ? undeclared(refused) : key));

        assertThatThrownBy(() -> keyed.lease("a")).isSameAs(refused);
        assertThat(keyed.keys()).isEmpty();
    }

    @SuppressWarnings("unchecked") // As Kotlin code may.
    private static <X extends Exception> String undeclared(Exception failure) throws X {
        throw (X) failure;
    }

    @Test
    void aLongLabelIsCutBetweenCharacters() {
        start(keys().max(1).keyLabel(key -> key));
        String fits = "k".repeat(200);
        String start = "k".repeat(199);
        hold("other");

        assertThatThrownBy(() -> keyed.lease(fits, Duration.ZERO))
                .hasMessageStartingWith(id + " for \"" + fits + "\": timed out");
        assertThatThrownBy(() -> keyed.lease(fits + "x".repeat(1_000_000), Duration.ZERO))
                .hasMessageStartingWith(id + " for \"" + fits + "...\": timed out");
        assertThatThrownBy(() -> keyed.lease(start + Character.toString(0x1F600), Duration.ZERO))
                .hasMessageStartingWith(id + " for \"" + start + "...\": timed out");
    }

    @Test
    void aPlaceThatIsGrantedToACallerWhoHasJustLeftGoesToTheNext() {
        start(keys().max(1));
        use("a");
        Gate destroy = factory.blockNext(Hook.DESTROY);
        Attempt leaves = enqueueFor(Caller.ASYNC, "b");
        Attempt stays = enqueueFor(Caller.ASYNC, "c");

        leaves.giveUp().run();
        destroy.open();

        assertThat(keyOf(stays.granted())).isEqualTo("c");
        assertThat(factory.created()).isEqualTo(2);
    }

    @EachCaller
    void raisingEitherCapServesThoseWhoStillWaitAtOnce(Caller caller) {
        start(keys().max(1).maxPerKey(1));
        hold("a");
        Attempt left = enqueueFor(caller, "left");
        Attempt forTheTotal = enqueueFor(caller, "b");
        Attempt forTheKey = enqueueFor(caller, "a");
        left.giveUp().run();
        left.failure();

        keyed.resize(0, 5);
        endCheck.watch(pool);
        forTheTotal.granted();
        assertStillWaiting(forTheKey);
        keyed.resize(0, 5, 2);
        forTheKey.granted();

        assertThat(factory.created()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aContinuationMayLeaseAgainUnderAnyKey(boolean onTheReleasingThread) {
        start(onTheReleasingThread ? keys().max(2).asyncExecutor(Runnable::run) : keys().max(2));
        use("idle");
        Holding holder = hold("a");
        keyed.resize(0, 2, 1);

        var nested = keyed.leaseAsync("a").thenApply(lease -> {
            try (lease) {
                return keyed.call("b", item -> keyOfItem.get(item.id));
            }
        });
        holder.release();

        assertThat(resultOf(nested)).isEqualTo("b");
        keyed.resize(0, 2, 2);
    }

    @Test
    void tryLeaseIsEmptyOnlyWhereHoldersHaveEveryPlace() {
        start(keys().max(1));
        Holding holder = hold("a");

        assertThat(keyed.tryLease("b")).isEmpty();
        awaitKeys("a");
        holder.release();

        assertThat(keyed.tryLease("b")).get().satisfies(Lease::release);
    }

    @Test
    void maxWaitersCountsEachKeyAndSparesWhoeverHasAPlaceComing() {
        start(keys().max(1).maxWaiters(0));
        use("a", "b");
        hold("c");

        assertThatThrownBy(() -> keyed.lease("d")).isInstanceOf(TooManyWaitersException.class);
        assertThatThrownBy(() -> keyed.lease("c")).isInstanceOf(TooManyWaitersException.class);
    }

    @Test
    void aBlockedCallerGetsAnotherKeysPlaceWithoutATimerThread() {
        try (KeyedPool<String, Object> real = KeyedPool.<String, Object>builder(key -> new Object())
                .max(1)
                .environment(poolThreads.environment)
                .build()) {
            Lease<Object> holder = real.lease("a");
            poolThreads.awaitRest();
            poolThreads.setExhausted(true);
            var other = inThread(() -> real.lease("b").release());
            poolThreads.awaitRefusal();

            holder.release();
            eventually(() -> assertThat(real.stats("a").allocated()).isZero());
            poolThreads.setExhausted(false);

            resultOf(other);
        }
    }
}
