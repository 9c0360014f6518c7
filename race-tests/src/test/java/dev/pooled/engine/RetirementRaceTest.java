package dev.pooled.engine;

import static dev.pooled.engine.ModelChecker.check;
import static dev.pooled.engine.Race.Trait.CHECKS_INLINE;
import static dev.pooled.engine.Race.Trait.RESETS;
import static dev.pooled.engine.Race.Trait.SHRINKS;
import static dev.pooled.engine.Race.Trait.TAKES_BACK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Lease;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.PoolClosedException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Lease and release against clear, close, resize and {@code maxLeaseTime}. */
class RetirementRaceTest {
    static Stream<List<Race.Trait>> shortAndLongPath() {
        return Stream.of(List.of(), List.of(CHECKS_INLINE, RESETS), List.of(SHRINKS));
    }

    @ParameterizedTest
    @MethodSource("shortAndLongPath")
    void clearRetiresAnItemWhereverItIsBetweenReleaseAndLease(List<Race.Trait> traits) {
        check(1, traits, race -> {
            Lease<Item> lease = race.take();
            Item old = lease.get();
            race.threads(race.pool::clearAsync, () -> {
                race.release(lease);
                race.pool.leaseAsync().thenAccept(race::useAndRelease);
            });
            race.afterwards(() -> {
                assertThat(old.destructions).as("destructions of the old item").isOne();
                assertThat(race.pool.stats().totalLeases()).isEqualTo(2);
            });
        });
    }

    @Test
    void aLeaseThatBeginsAfterClearGetsANewItem() {
        check(1, race -> {
            Lease<Item> lease = race.take();
            Item old = lease.get();
            race.threads(() -> race.release(lease), () -> {
                race.pool.clearAsync();
                race.ask();
            });
            race.afterwards(() ->
                    assertThat(race.held).singleElement().extracting(Lease::get).isNotSameAs(old));
        });
    }

    @ParameterizedTest
    @MethodSource("shortAndLongPath")
    void closeDestroysAnItemWhereverItIsBetweenReleaseAndLease(List<Race.Trait> traits) {
        check(1, traits, race -> {
            Lease<Item> lease = race.take();
            race.threads(race.pool::closeAsync, () -> {
                race.release(lease);
                try {
                    race.useAndRelease(race.pool.lease());
                } catch (PoolClosedException expected) {
                    // Or the lease came first.
                }
            });
            race.afterwards(() -> assertThat(race.pool.stats().totalDestroyed()).isOne());
        });
    }

    @Test
    void closeAgainstAHandOverAndACancelLeavesNothingBehind() {
        check(1, race -> {
            Lease<Item> lease = race.take();
            CompletableFuture<Lease<Item>> future = race.ask();
            race.threads(race.pool::closeAsync, () -> {
                race.release(lease);
                future.cancel(false);
            });
            race.afterwards(() -> assertThat(race.pool.stats().totalDestroyed()).isOne());
        });
    }

    /** A holder who is held up anywhere must not get, or end, the lease of the one who comes after the take-back. */
    @Test
    void aLeaseThatIsTakenBackLeavesTheNextOneAlone() {
        check(1, List.of(TAKES_BACK), race -> {
            race.threads(
                    () -> {
                        try (SlotLease<Item> lease = race.pool.lease(Duration.ZERO)) {
                            if (!race.held.isEmpty() && race.held.get(0).get() == lease.item) {
                                throw new IllegalStateException("it was given the next holder's item");
                            }
                        } catch (LeaseTimeoutException expected) {
                            // The other thread has the item, or its replacement is not there yet.
                        }
                    },
                    () -> {
                        race.outlastLeases();
                        race.background.runWorkers();
                        race.ask();
                    });
            race.afterwards(() -> assertThat(race.held).hasSize(1));
        });
    }

    @Test
    void shrinkingDuringAReleaseDestroysTheSurplusAndSparesTheHolder() {
        check(2, race -> {
            race.take();
            Lease<Item> surplus = race.take();
            race.threads(() -> race.release(surplus), () -> race.pool.resize(1, 1));
            race.afterwards(() -> assertThat(race.pool.stats().totalDestroyed()).isOne());
        });
    }
}
