package stages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.annotation.Pooled;
import io.lettuce.core.ConnectionFuture;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

public class StageChecks {
    interface Calls {
        CompletableFuture<String> plain(CompletableFuture<String> work);

        RedisFuture<String> redis(RedisFuture<String> work);

        <S extends CompletionStage<String>> S own(S work);
    }

    interface Line extends Calls {
        CompletionStage<Line> self();

        default CompletionStage<String> minimal(CompletableFuture<String> work) { return work.minimalCompletionStage(); }

        default ConnectionFuture<String> covariant() { return null; }
    }

    /** Every failure is harmless to this pool, so only an abandoned call can cost an item. */
    @Pooled(defaultFactory = true, max = 1, facade = Calls.class, reusableAfter = Throwable.class)
    static class Wire implements Line {
        public CompletableFuture<String> plain(CompletableFuture<String> work) { return work; }

        public RedisFuture<String> redis(RedisFuture<String> work) { return work; }

        public <S extends CompletionStage<String>> S own(S work) { return work; }

        public CompletionStage<Line> self() { return CompletableFuture.completedFuture(this); }
    }

    public static void completingAClientsStageLeavesTheItemLeasedUntilItsWorkEnds() {
        for (Consumer<CompletableFuture<String>> fallback : List.<Consumer<CompletableFuture<String>>>of(
                seen -> seen.complete("fallback"), seen -> seen.completeOnTimeout("fallback", 1, TimeUnit.NANOSECONDS))) {
            try (var pool = new WirePool()) {
                var work = new CompletableFuture<String>();
                try (var client = pool.client()) {
                    var seen = client.plain(work);
                    fallback.accept(seen);
                    assertThat(seen.join()).isEqualTo("fallback");
                }
                assertThat(work).isNotDone();
                assertThat(pool.stats().leased()).isOne();
                work.complete("late");
                assertThat(itemsMade(pool)).isOne();
            }
        }
    }

    public static void cancellingReachesTheItemWhichIsNeverLentAgain() {
        try (var pool = new WirePool()) {
            var interrupts = new CompletableFuture<Boolean>();
            var work = new CompletableFuture<String>() {
                @Override
                public boolean cancel(boolean interrupt) { return interrupts.complete(interrupt) && super.cancel(interrupt); }
            };
            try (var client = pool.client()) {
                assertThat(client.plain(work).cancel(true)).isTrue();
            }
            assertThat(interrupts).isCompletedWithValue(true);
            assertThat(itemsMade(pool)).isEqualTo(2);
        }
    }

    public static void aTimeoutFreesThePlaceBeforeAFallbackAsksForIt() {
        try (var pool = new WirePool()) {
            var work = new CompletableFuture<String>();
            CompletableFuture<String> seen;
            try (var client = pool.client()) {
                seen = client.plain(work);
            }
            var fallback = seen.handle((value, failure) -> failure.getClass().getSimpleName() + itemsMade(pool));
            seen.orTimeout(1, TimeUnit.NANOSECONDS);
            assertThat(fallback.join()).isEqualTo("TimeoutException2");
            assertThat(work).isCompletedExceptionally();
        }
    }

    public static void theItemsOwnTimeoutIsAFailureLikeAnyOther() {
        try (var pool = new WirePool()) {
            try (var client = pool.client()) {
                assertThat(client.plain(CompletableFuture.failedFuture(new TimeoutException()))).isCompletedExceptionally();
            }
            assertThat(itemsMade(pool)).isOne();
        }
    }

    public static void workThatCannotBeCancelledKeepsItsItemToTheEnd() {
        try (var pool = new WirePool()) {
            var work = new CompletableFuture<String>();
            try (var client = pool.client()) {
                assertThat(client.minimal(work).toCompletableFuture().cancel(true)).isTrue();
            }
            assertThat(pool.stats().leased()).isOne();
            work.complete("late");
            assertThat(pool.stats().leased()).isZero();
        }
    }

    public static void aLibrarysStageInterfaceIsRelayedWithItsOwnMethods() throws Exception {
        try (var pool = new WirePool()) {
            var work = command();
            try (var client = pool.client()) {
                RedisFuture<String> seen = client.redis(work);
                seen.toCompletableFuture().complete("fallback");
                assertThat(seen.get()).isEqualTo("fallback");
                assertThat(seen.await(0, TimeUnit.SECONDS)).isFalse();
                work.getOutput().setError("WRONGTYPE");
                assertThat(seen.getError()).isEqualTo("WRONGTYPE");
                assertThat(client.redis(null) == null).isTrue();
            }
            assertThat(pool.stats().leased()).isOne();
            work.complete();
            assertThat(itemsMade(pool)).isOne();
        }
    }

    public static void aFacadeReleasesBeforeALibrarysStageGoesOnAndPassesOnItsCancel() {
        try (var pool = new WirePool()) {
            var work = command();
            var leasedThen = pool.facade().redis(work).thenApply(value -> pool.stats().leased());
            work.complete();
            assertThat(leasedThen.toCompletableFuture().join()).isZero();

            var cancelled = command();
            pool.facade().redis(cancelled).cancel(true);
            assertThat(cancelled.isCancelled()).isTrue();
            assertThat(itemsMade(pool)).isEqualTo(2);
        }
    }

    public static void givingUpOnAStageThatHasNoRelayRetiresTheItem() {
        for (Consumer<CompletableFuture<String>> giveUp : List.<Consumer<CompletableFuture<String>>>of(
                seen -> seen.cancel(true), seen -> seen.completeExceptionally(new TimeoutException()))) {
            try (var pool = new WirePool()) {
                giveUp.accept(pool.facade().own(new CompletableFuture<String>() {}));
                assertThat(itemsMade(pool)).isEqualTo(2);
            }
        }
    }

    public static void aStageOfTheItemGivesTheClient() {
        try (var pool = new WirePool(); var client = pool.client()) {
            assertThat(client.self().toCompletableFuture().join()).isSameAs(client);
        }
    }

    private static AsyncCommand<String, String, String> command() {
        return new AsyncCommand<>(new Command<>(CommandType.PING, new StatusOutput<>(StringCodec.UTF8)));
    }

    private static long itemsMade(WirePool pool) {
        return pool.call(item -> pool.stats().totalCreated());
    }
}
