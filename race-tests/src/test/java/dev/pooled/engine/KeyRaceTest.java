package dev.pooled.engine;

import static dev.pooled.engine.ModelChecker.check;
import static dev.pooled.engine.Race.Trait.KEYED;
import static dev.pooled.engine.Race.Trait.SHARES_A_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Lease;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A place that passes from one key or pool to another, against whatever its present owner does. */
class KeyRaceTest {
    @Test
    void anIdleItemIsEitherEvictedOrLeased() {
        check(1, List.of(KEYED), race -> {
            race.release(race.take("a"));

            race.threads(() -> race.ask("a"), () -> race.ask("b"));

            race.afterwards(() -> assertThat(race.held).hasSize(1));
        });
    }

    @Test
    void aCallerWhoArrivesAsItsKeyIsForgottenIsServed() {
        check(1, List.of(KEYED), race -> {
            race.finish(race.take("a")).invalidate();

            race.threads(race.background::runWorkers, () -> race.ask("a"));

            race.afterwards(() -> assertThat(race.held).hasSize(1));
        });
    }

    @Test
    void aReleaseAgainstTheCallToYieldServesTheOtherKey() {
        check(1, List.of(KEYED), race -> {
            Lease<Item> lease = race.take("a");
            CompletableFuture<Lease<Item>> other = race.ask("b");

            race.threads(() -> race.release(lease), race::endTurns);

            race.afterwards(() -> assertThat(other).isCompleted());
        });
    }

    @Test
    void aPlaceGrantedToACallerWhoCancelsGoesToTheNextKey() {
        check(1, List.of(KEYED), race -> {
            race.finish(race.take("a")).invalidate();
            CompletableFuture<Lease<Item>> first = race.ask("b");
            CompletableFuture<Lease<Item>> second = race.ask("c");

            race.threads(race.background::runWorkers, () -> first.cancel(false));

            race.afterwards(() -> assertThat(second.isDone()).isEqualTo(first.isCancelled()));
        });
    }

    @Test
    void aCloseAgainstTheFirstUseOfAKeyLeavesNothing() {
        check(1, List.of(KEYED), race -> {
            List<CompletableFuture<Lease<Item>>> asked = new ArrayList<>();

            race.threads(() -> asked.add(race.ask("a")), race.keyed::closeAsync);

            race.afterwards(() -> assertThat(asked.get(0)).isCompletedExceptionally());
        });
    }

    @Test
    void anotherPoolsIdleItemIsEitherEvictedOrLeased() {
        check(1, List.of(KEYED, SHARES_A_LIMIT), race -> {
            race.ask("a");

            race.threads(race::endTurns, race::ask);

            race.afterwards(() -> assertThat(race.held).hasSize(1));
        });
    }
}
