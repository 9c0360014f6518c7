package dev.pooled;

import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.resultOf;
import static dev.pooled.Eventually.until;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads that hold an item of one key and ask for one of another, while the total is full. */
class NestingAcrossKeysTest extends KeyedFixture {
    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();

    /** The end check then finds that every item is lent at once. */
    @AfterEach
    void theReserveIsForgottenInTime() {
        factory.recover();
        endCheck.endCallers();
        clock.pass(Duration.ofHours(2), Duration.ofMinutes(30));
    }

    private void nest(List<String> keys, Runnable first) {
        keyed.run(keys.get(0), item -> {
            first.run();
            if (keys.size() > 1) {
                nest(keys.subList(1, keys.size()), () -> {});
            }
        });
    }

    private void rush(List<String> keys, int holders) {
        Gate together = factory.gate();
        var requests = IntStream.range(0, 30)
                .mapToObj(thread -> inThread(() -> nest(keys, together::run)).exceptionally(failure -> {
                    failures.add(failure.getCause());
                    return null;
                }))
                .toList();
        until("the outer leases", () -> {
            clock.advance(ofMillis(1));
            return together.arrivals() == holders && keyed.stats().queued() == 30 - holders;
        });
        together.open();
        // Keys learn of one another's idle items only as time passes.
        until("all requests to end", () -> {
            clock.advance(ofMillis(2));
            return requests.stream().allMatch(CompletableFuture::isDone);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders ids", "orders ids audit", "orders ids orders"})
    void onceAPoolHasSeenNestingARushFailsNobody(String path) {
        start(keys().max(6).leaseTimeout(PoolOptions.NO_LIMIT));
        List<String> keys = List.of(path.split(" "));
        nest(keys, () -> {});

        rush(keys, 7 - keys.size());

        assertThat(failures).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders", "ids"})
    void theItemOfTheReserveIsKeptBetweenItsUses(String inner) {
        start(keys().max(3).leaseTimeout(PoolOptions.NO_LIMIT));
        resultOf(inThread(() -> nest(List.of("orders", inner), () -> {})));
        nest(List.of("orders", inner), () -> {});
        keyed.clear();
        Holding other = ask(Caller.ASYNC, "orders", null).granted();

        for (int round = 0; round < 5; round++) {
            AtomicReference<Attempt> waiting = new AtomicReference<>();
            nest(List.of("orders", inner), () -> waiting.set(enqueueFor(Caller.ASYNC, "orders")));
            clock.pass(ofMillis(100), ofMillis(25));
            waiting.get().granted().release();
        }

        other.release();
        assertThat(factory.created()).isEqualTo(2 + 3);
    }

    @Test
    void aKeyWhoseHostHangsCostsTheOthersNoProtection() {
        start(keys().maxPerKey(6).leaseTimeout(PoolOptions.NO_LIMIT));
        List<String> path = List.of("orders", "orders");
        nest(path, () -> {});
        Gate dead = factory.gate();
        connecting.put("dead", dead);
        Attempt hanging = enqueueFor(Caller.ASYNC, "dead");
        clock.pass(Duration.ofSeconds(3), ofMillis(125));
        hanging.abandon();

        rush(path, 5);

        assertThat(failures).isEmpty();
    }

    @Test
    void twoKeysCanDeadlockWhileAThirdIsIdle() {
        start(keys().maxPerKey(1).leaseTimeout(PoolOptions.NO_LIMIT));
        use("other");
        Gate together = factory.gate();
        var requests = Stream.of(List.of("x", "y"), List.of("y", "x"))
                .map(path -> inThread(() -> nest(path, together::run)).handle((done, failure) -> failure))
                .toList();
        together.awaitArrivals(2);
        together.open();
        awaitStat(PoolStats::queued, 2);

        clock.pass(ofMillis(750), ofMillis(50));

        assertThat(requests.stream().map(Eventually::resultOf).filter(Objects::nonNull))
                .singleElement()
                .extracting(Throwable::getCause)
                .isInstanceOf(LeaseDeadlockException.class);
    }

    @Test
    void aKeyCanDeadlockUnderItsServersCapWhileAnotherIsIdle() {
        start(keys().leaseTimeout(Duration.ofSeconds(8)).reusableAfter(LeaseDeadlockException.class));
        use("other");
        Gate together = factory.gate();
        var requests = Stream.generate(() ->
                        inThread(() -> nest(List.of("x", "x"), together::run)).handle((done, failure) -> failure))
                .limit(2)
                .toList();
        together.awaitArrivals(2);
        connecting.put("x", Action.REFUSE);
        together.open();
        awaitStat(PoolStats::queued, 2);

        clock.pass(ofMillis(7_500), ofMillis(100));

        assertThat(requests.stream().map(Eventually::resultOf).filter(Objects::nonNull))
                .singleElement()
                .extracting(Throwable::getCause)
                .isInstanceOf(LeaseDeadlockException.class);
    }

    @Test
    void aFirstRushCostsOneCaller() {
        start(keys().max(6).leaseTimeout(PoolOptions.NO_LIMIT));

        rush(List.of("orders", "ids"), 6);

        eventually(() -> assertThat(failures).singleElement().isInstanceOf(LeaseDeadlockException.class));
    }
}
