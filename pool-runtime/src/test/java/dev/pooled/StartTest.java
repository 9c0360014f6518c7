package dev.pooled;

import static dev.pooled.Action.throwing;
import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.failureOf;
import static dev.pooled.Eventually.resultOf;
import static dev.pooled.Eventually.until;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** With {@code failFast}, a pool starts with {@code min} items or not at all. */
class StartTest extends ContractFixture {
    @ParameterizedTest
    @MethodSource("dev.pooled.CreationFailureTest#failures")
    void aFailedStartThrowsTheCauseAndDestroysWhatItHadMade(Throwable failure) {
        factory.next(Hook.CREATE, Action.NOTHING);
        factory.next(Hook.CREATE, throwing(failure));

        assertThatThrownBy(plain().min(3).max(3).maxConcurrentCreates(1)::build)
                .isInstanceOf(ItemCreationException.class)
                .cause()
                .isSameAs(failure);

        awaitAlive();
        assertThat(factory.destroyed()).isOne();
    }

    @Test
    void aStartWhoseCreateNeverReturnsStillEnds() {
        Gate stuck = factory.blockNext(Hook.CREATE);
        var starting = inThread(plain().min(1)::build);
        stuck.awaitArrivals(1);

        until("the start to fail", () -> {
            clock.advance(ofSeconds(10));
            return starting.isDone();
        });

        assertThat(failureOf(starting)).isInstanceOf(PoolException.class).hasMessageContaining("create");
        stuck.open();
        eventually(() -> assertThat(factory.destroyed()).isEqualTo(factory.calls(Hook.CREATE)));
    }

    @Test
    void aWrongPasswordStopsTheStart() {
        factory.bornReady = false;
        factory.always(Hook.PREPARE, throwing(refused));

        assertThatThrownBy(checked().min(2)::build)
                .isInstanceOf(ItemPreparationException.class)
                .cause()
                .isSameAs(refused);
    }

    @Test
    void withoutFailFastTheStartDoesNotWaitForMin() {
        Gate slow = factory.blockEvery(Hook.CREATE);
        start(plain().min(2).failFast(false));
        assertThat(pool.stats().allocated()).isZero();

        slow.open();

        awaitStat(PoolStats::available, 2);
    }

    @Test
    void theStartEndsThoughItsFirstItemsExpireBeforeItsLastArrive() {
        Gate second = factory.gate();
        factory.next(Hook.CREATE, Action.NOTHING);
        factory.next(Hook.CREATE, second);
        factory.blockEvery(Hook.CREATE);
        var starting = inThread(
                () -> start(plain().min(2).max(2).maxConcurrentCreates(1).maxLifetime(ofSeconds(1))));
        second.awaitArrivals(1);
        clock.advance(ofSeconds(1));
        awaitAlive();

        second.open();

        resultOf(starting);
        assertThat(factory.created()).isEqualTo(2);
    }
}
