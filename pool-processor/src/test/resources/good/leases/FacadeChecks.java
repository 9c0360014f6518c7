package leases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.PoolClosedException;
import dev.pooled.annotation.Pooled;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

public class FacadeChecks {
    public static void leasesForEachCallAndCloseDoesNothing() throws Exception {
        try (var pool = new SessionPool()) {
            Calls facade = pool.facade();
            int id = facade.id();
            facade.close();
            assertThat(pool.stats().leased()).isZero();
            assertThat(facade.id()).isEqualTo(id);
            assertThat(facade.anything()).isSameAs(facade);
            assertThat(pool.call(Session::isClosed).booleanValue()).isFalse();
        }
    }

    public static void aFailureOrAShutdownRetiresTheItemBeforeItIsReleased() {
        try (var pool = new SessionPool()) {
            Calls facade = pool.facade();
            int first = facade.id();
            IOException failure = new IOException();
            assertThatThrownBy(() -> facade.fail(failure)).isSameAs(failure);
            int second = facade.id();
            facade.shutdown();
            assertThat(List.of(first, second, facade.id())).doesNotHaveDuplicates();
        }
    }

    public static void holdsTheItemUntilAStageOfAnyClassEnds() {
        try (var pool = new SessionPool()) {
            var stage = new CompletableFuture<String>() {};
            assertThat(pool.facade().custom(stage)).isSameAs(stage);
            assertThat(pool.stats().leased()).isOne();
            stage.complete("done");
            assertThat(pool.stats().leased()).isZero();
        }
    }

    public static void holdsTheItemForAStageThatComesThroughATypeVariable() {
        try (var pool = new SessionPool()) {
            var first = new CompletableFuture<String>();
            var viaFacade = pool.facade().pick(item -> first);
            assertThat(pool.stats().leased()).isOne();
            first.complete("done");
            assertThat(viaFacade).isCompletedWithValue("done");
            var second = new CompletableFuture<String>();
            try (var client = pool.client()) {
                client.pick(item -> second).complete("fallback");
            }
            assertThat(pool.stats().leased()).isOne();
            second.complete("done");
            assertThat(pool.stats().leased()).isZero();
        }
    }

    public static void neverReturnsTheItemThroughATypeVariable() {
        try (var pool = new SessionPool()) {
            assertThatThrownBy(() -> pool.facade().pick(item -> item))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("Use a client");
            assertThat(pool.stats().leased()).isZero();
        }
    }

    public static void releasesBeforeContinuationsRunSoThatCallsCanBeChained() {
        try (var pool = new SessionPool()) {
            var stage = new CompletableFuture<String>();
            var leasedThen = pool.facade().later(stage).thenApply(value -> value + pool.stats().leased());
            assertThat(pool.stats().leased()).isOne();
            stage.complete("leased: ");
            assertThat(leasedThen.join()).isEqualTo("leased: 0");
        }
    }

    public static void aFailedStagePassesItsExceptionOnAndRetiresTheItem() {
        try (var pool = new SessionPool()) {
            int id = pool.facade().id();
            IOException failure = new IOException();
            var seen = pool.facade().later(CompletableFuture.failedFuture(failure)).handle((value, thrown) -> thrown);
            assertThat(seen.join()).isSameAs(failure);
            assertThat(pool.facade().id()).isNotEqualTo(id);
        }
    }

    public static void cancellingTheResultKeepsTheItemUntilTheWorkEnds() {
        try (var pool = new SessionPool()) {
            var stage = new CompletableFuture<String>();
            pool.facade().later(stage).cancel(true);
            assertThat(pool.stats().leased()).isOne();
            stage.complete("done");
            assertThat(pool.stats().leased()).isZero();
        }
    }

    public static void aNullStageOrAThrowReleasesAtOnce() {
        try (var pool = new SessionPool()) {
            assertThat(pool.facade().later(null)).isNull();
            assertThatThrownBy(pool.facade()::refuse).isInstanceOf(UnsupportedOperationException.class);
            assertThat(pool.stats().leased()).isZero();
        }
    }

    @Pooled(defaultFactory = true, facade = Function.class)
    static class Parser implements Function<String, Integer> {
        public Integer apply(String text) { return Integer.valueOf(text); }
    }

    public static void aGenericFacadeTakesItsArgumentsFromTheItem() {
        try (var pool = new ParserPool()) {
            Function<String, Integer> parser = pool.facade();
            assertThat(Stream.of("1", "2").map(parser)).containsExactly(1, 2);
        }
    }

    public static void aComposedFunctionGoesThroughTheFacade() {
        var pool = new ParserPool();
        Function<String, Integer> doubled = pool.facade().andThen(number -> 2 * number);
        assertThat(doubled.apply("21")).isEqualTo(42);
        pool.close();
        assertThatThrownBy(() -> doubled.apply("21")).isInstanceOf(PoolClosedException.class);
    }
}
