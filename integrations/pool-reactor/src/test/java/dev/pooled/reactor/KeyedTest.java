package dev.pooled.reactor;

import static dev.pooled.reactor.ReactorPools.withItem;
import static dev.pooled.reactor.ReactorPools.withItemMany;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.Lease;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class KeyedTest extends PoolFixture {
    @BeforeEach
    void openTwoPlaces() {
        openKeyed(2, 1);
    }

    @Test
    void eachSubscriptionLeasesAnItemOfItsKey() {
        Mono<Integer> one = withItem(keyed, 1, item -> Mono.just(item.key));
        Flux<Integer> two = withItemMany(keyed, 2, item -> Flux.just(item.key, item.key));
        assertThat(keyed.keys()).isEmpty();

        assertThat(Flux.concat(one, two, one).collectList().block()).containsExactly(1, 2, 2, 1);
        assertThat(items.made).hasSize(2);
        assertThat(keyed.stats().leased()).isZero();
    }

    @Test
    void anErrorCostsOnlyThatKeysItem() {
        Item other = withItem(keyed, 1, Mono::just).block();
        var failure = new IllegalStateException("broken");

        assertThatThrownBy(withItem(keyed, 2, item -> Mono.error(failure))::block)
                .isSameAs(failure);

        await().until(() -> keyed.stats().totalDestroyed() == 1);
        assertThat(withItem(keyed, 1, Mono::just).block()).isSameAs(other);
    }

    @Test
    void cancellingTheWaitForAPlaceCostsNothing() {
        try (Lease<Item> first = keyed.lease(1);
                Lease<Item> second = keyed.lease(2)) {
            Disposable waiting = withItem(keyed, 3, Mono::just).subscribe();
            assertThat(keyed.stats(3).queued()).isOne();

            waiting.dispose();

            await().until(() -> !keyed.keys().contains(3));
            assertThat(items.made).containsExactly(first.get(), second.get());
        }
    }

    @Test
    void aNullKeyIsRefusedAtOnce() {
        assertThatNullPointerException()
                .isThrownBy(() -> withItem(keyed, null, Mono::just))
                .withMessage("key");
    }
}
