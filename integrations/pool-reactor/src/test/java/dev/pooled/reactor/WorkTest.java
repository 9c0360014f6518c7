package dev.pooled.reactor;

import static dev.pooled.reactor.ReactorPools.withItem;
import static dev.pooled.reactor.ReactorPools.withItemMany;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.LeaseTimeoutException;
import dev.pooled.PoolClosedException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;

class WorkTest extends PoolFixture {
    @Test
    void eachSubscriptionLeasesAndAssemblyDoesNot() {
        open();
        Mono<Integer> leased = withItem(pool, item -> Mono.just(pool.stats().leased()));
        assertThat(pool.stats().totalLeases()).isZero();

        assertThat(leased.repeat(2).collectList().block()).containsExactly(1, 1, 1);

        assertThat(pool.stats().totalLeases()).isEqualTo(3);
        assertItemKept();
    }

    @Test
    void theValueOfAMonoComesAfterTheRelease() {
        open();
        TestPublisher<String> reply = TestPublisher.create();

        StepVerifier.create(withItem(pool, item -> reply.mono())
                        .map(value -> value + pool.stats().leased()))
                .then(() -> assertThat(pool.stats().leased()).isOne())
                .then(() -> reply.emit("leased: "))
                .expectNext("leased: 0")
                .verifyComplete();
    }

    @Test
    void anEmptyMonoReleases() {
        open();

        StepVerifier.create(withItem(pool, item -> Mono.empty())).verifyComplete();

        assertItemKept();
    }

    @Test
    void aFluxHoldsItsItemAndGetsOnlyTheSubscribersDemand() {
        open();
        TestPublisher<Integer> rows = TestPublisher.create();
        var holder = pool.lease();

        StepVerifier.create(withItemMany(pool, item -> rows), 1)
                .thenRequest(1)
                .then(holder::release)
                .then(() -> await().untilAsserted(() -> rows.assertMinRequested(2)))
                .then(() -> rows.assertMaxRequested(2))
                .then(() -> rows.next(1, 2))
                .expectNext(1, 2)
                .then(() -> assertThat(pool.stats().leased()).isOne())
                .thenRequest(1)
                .then(() -> rows.emit(3))
                .expectNext(3)
                .verifyComplete();

        assertItemKept();
    }

    @Test
    void anyPublisherServesEvenOneThatSubscribesOnAnotherThread() {
        open();
        Publisher<Integer> rows = subscriber ->
                ForkJoinPool.commonPool().execute(() -> Flux.range(1, 3).subscribe(subscriber));

        assertThat(withItemMany(pool, item -> rows).collectList().block()).containsExactly(1, 2, 3);

        assertItemKept();
    }

    static Stream<Throwable> failures() {
        return Stream.of(new IOException(), new CompletionException(new IOException()), new AssertionError());
    }

    @ParameterizedTest
    @MethodSource("failures")
    void anErrorPassesUnchangedAndRetiresTheItem(Throwable failure) {
        open();

        StepVerifier.create(withItem(pool, item -> Mono.error(failure))).verifyErrorMatches(failure::equals);

        assertItemReplaced();
    }

    @Test
    void anErrorThatTheFactoryAcceptsKeepsTheItem() {
        open(builder -> builder.reusableAfter(IOException.class));

        StepVerifier.create(withItemMany(pool, item -> Flux.just(1).concatWith(Mono.error(new IOException()))))
                .expectNext(1)
                .verifyError(IOException.class);

        assertItemKept();
    }

    @Test
    void workThatThrowsHasFailed() {
        open();

        StepVerifier.create(withItem(pool, item -> {
                    throw new IllegalStateException();
                }))
                .verifyError(IllegalStateException.class);

        assertItemReplaced();
    }

    @Test
    void workThatReturnsNullHasFailed() {
        open();

        StepVerifier.create(withItem(pool, item -> null)).verifyErrorMessage("the work returned null");

        assertItemReplaced();
    }

    @Test
    void anErrorThatReactorThrowsInsteadOfSignallingLosesNoPlace() {
        open();
        Flux<Object> broken = Flux.generate(sink -> {
            throw new NoClassDefFoundError();
        });

        StepVerifier.create(withItemMany(pool, item -> broken.hide()), 0)
                .thenRequest(1)
                .verifyError(NoClassDefFoundError.class);

        assertItemReplaced();
    }

    @Test
    void aLeaseThatFailsIsAnError() {
        open(builder -> builder.leaseTimeout(Duration.ofMillis(200)));
        var holder = pool.lease();
        Mono<Item> work = withItem(pool, Mono::just);

        StepVerifier.create(work).verifyError(LeaseTimeoutException.class);
        holder.release();
        pool.close();
        StepVerifier.create(work).verifyError(PoolClosedException.class);
    }

    @Test
    void aLongChainOfCallsNeedsOneItemAndNoWaiting() {
        open(builder -> builder.maxWaiters(0));

        StepVerifier.create(withItem(pool, Mono::just)
                        .flatMap(first -> withItem(pool, Mono::just))
                        .repeat(19_999)
                        .count())
                .expectNext(20_000L)
                .verifyComplete();
    }
}
