package dev.pooled;

import static dev.pooled.Action.throwing;
import static dev.pooled.Eventually.failureOf;
import static dev.pooled.Eventually.resultOf;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code run}, {@code call} and {@code callAsync}: failed work retires the item, and its exception passes through. */
class WorkTest extends ContractFixture {
    enum Failing {
        RUN,
        CALL,
        ASYNC_WORK_THROWS,
        ASYNC_STAGE_FAILS,
        ASYNC_DERIVED_STAGE_FAILS;

        /** Runs work that fails, and returns what the caller sees. */
        Throwable on(Pool<CountedItem> pool, Error failure) {
            return switch (this) {
                case RUN -> catchThrowable(() -> pool.run(item -> raise(failure)));
                case CALL -> catchThrowable(() -> pool.call(item -> raise(failure)));
                case ASYNC_WORK_THROWS -> failureOf(pool.callAsync(item -> raise(failure)));
                case ASYNC_STAGE_FAILS -> failureOf(pool.callAsync(item -> failedFuture(failure)));
                case ASYNC_DERIVED_STAGE_FAILS ->
                    failureOf(pool.callAsync(item -> failedFuture(failure).thenApply(String::valueOf)));
            };
        }

        private static CompletionStage<Void> raise(Error failure) {
            throw failure;
        }
    }

    private final Error failure = new AssertionError("half a message");

    @Test
    void workThatSucceedsReturnsItsResultAndKeepsTheItem() {
        start(plain().max(1));

        pool.run(item -> assertThat(pool.stats().leased()).isOne());
        assertThat(pool.call(CountedItem::use)).isOne();
        assertThat(pool.<String, RuntimeException>call(item -> null)).isNull();
        assertThat(resultOf(pool.<Integer>callAsync(item -> completedFuture(item.use()))))
                .isOne();

        assertThat(pool.stats()).returns(1, PoolStats::available).returns(4L, PoolStats::totalLeases);
        assertThat(factory.calls(Hook.RESET)).isEqualTo(4);
    }

    @ParameterizedTest
    @EnumSource
    void failedWorkRetiresTheItemWithoutAReset(Failing failing) {
        start(plain().max(1).listener(events));

        assertThat(failing.on(pool, failure)).isSameAs(failure);

        events.awaitDestroyed(DestroyReason.WORK_FAILED);
        assertThat(factory.calls(Hook.RESET)).isZero();
        assertThat(pool.stats().leaseExceptions()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void isReusableAfterSeesTheWorksOwnFailureAndMayKeepTheItem(Failing failing) {
        List<Throwable> seen = new CopyOnWriteArrayList<>();
        factory.reusableAfter = seen::add;
        start(plain().max(1));

        assertThat(failing.on(pool, failure)).isSameAs(failure);

        assertThat(seen).containsExactly(failure);
        assertThat(factory.calls(Hook.RESET)).isOne();
        assertThat(hold().id()).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void anIsReusableAfterThatThrowsMeansNo(Failing failing) {
        factory.reusableAfter = cause -> {
            throw new LinkageError();
        };
        start(plain().max(1));

        assertThat(failing.on(pool, failure)).isSameAs(failure).hasNoSuppressedExceptions();

        assertThat(hold().id()).isEqualTo(2);
    }

    @Test
    void aCheckedExceptionPassesThroughUnchanged() {
        start(plain().max(1));

        assertThatThrownBy(() -> pool.run(item -> throwing(refused).run())).isSameAs(refused);
    }

    @Test
    void callAsyncHoldsTheItemUntilTheStageEndsAndReleasesItBeforeCompleting() {
        start(plain().min(1).max(1));
        CompletableFuture<String> work = new CompletableFuture<>();
        var availableAtCompletion = pool.callAsync(item -> work.minimalCompletionStage())
                .thenApply(result -> pool.stats().available());
        assertThat(pool.stats().leased()).isOne();

        work.complete("sent");

        assertThat(resultOf(availableAtCompletion)).isOne();
    }

    @Test
    void aStageThatIsCancelledCountsAsFailedWork() {
        start(plain().min(1).max(1));
        CompletableFuture<String> work = new CompletableFuture<>();
        var call = pool.callAsync(item -> work);

        work.cancel(false);

        assertThat(call).isCompletedExceptionally();
        assertThat(hold().id()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theThreadThatCompletesAsyncWorkDoesNotRunReset(boolean completeAtOnce) {
        start(plain().min(1).max(1));
        Gate reset = factory.blockNext(Hook.RESET);
        CompletableFuture<String> work = completeAtOnce ? completedFuture("done") : new CompletableFuture<>();
        var call = pool.callAsync(item -> work);

        work.complete("done");

        reset.awaitArrivals(1);
        assertThat(call).isNotDone();
        reset.open();
        assertThat(resultOf(call)).isEqualTo("done");
        assertThat(pool.stats().available()).isOne();
    }

    @Test
    void callHoldsTheItemUntilAStageThatItsWorkReturnsHasEnded() {
        start(plain().min(1).max(1));
        CompletableFuture<String> work = new CompletableFuture<>();

        CompletableFuture<String> returned = pool.call(item -> work);
        returned.complete("a default");

        assertThat(pool.tryLease()).isEmpty();
        Gate reset = factory.blockNext(Hook.RESET);
        work.complete("done");
        reset.awaitArrivals(1);
        reset.open();
        assertThat(hold().id()).isOne();
    }

    @Test
    void theFailureOfSuchAStageRetiresTheItem() {
        start(plain().min(1).max(1));
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> returned = pool.call(item -> work);

        work.completeExceptionally(refused);

        assertThat(failureOf(returned)).isSameAs(refused);
        assertThat(hold().id()).isEqualTo(2);
    }

    @Test
    void asyncWorkThatReturnsNoStageFailsTheCallAndLosesNothing() {
        start(plain().max(1));

        assertThat(failureOf(pool.callAsync(item -> null))).isInstanceOf(NullPointerException.class);
    }

    @Test
    void workDoesNotRunWhenTheLeaseFails() {
        start(plain().min(1).max(1).leaseTimeout(Duration.ZERO));
        hold();
        AtomicBoolean ran = new AtomicBoolean();

        assertThatThrownBy(() -> pool.run(item -> ran.set(true))).isInstanceOf(LeaseTimeoutException.class);
        assertThat(failureOf(pool.callAsync(item -> completedFuture(ran.getAndSet(true)))))
                .isInstanceOf(LeaseTimeoutException.class);

        assertThat(ran).isFalse();
    }

    @Test
    void aCompletionExceptionThatAsyncWorkThrowsIsNotUnwrapped() {
        CompletionException thrown = new CompletionException(refused);
        List<Throwable> seen = new CopyOnWriteArrayList<>();
        factory.reusableAfter = seen::add;
        start(plain().max(1));

        CompletableFuture<Throwable> failed = pool.callAsync(item -> {
                    throw thrown;
                })
                .handle((result, problem) -> problem);

        assertThat(resultOf(failed)).isSameAs(thrown);
        assertThat(seen).containsExactly(thrown);
    }
}
