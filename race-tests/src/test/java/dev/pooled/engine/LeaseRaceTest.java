package dev.pooled.engine;

import static dev.pooled.engine.ModelChecker.check;
import static dev.pooled.engine.Race.Trait.CHECKS_INLINE;
import static dev.pooled.engine.Race.Trait.RESETS;
import static dev.pooled.engine.Race.Trait.SHRINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Lease;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Lease against lease and release. Every thread's hint starts at the first slot. */
class LeaseRaceTest {
    @Test
    void threadsWithTheSameHintNeverShareAnItem() {
        check(2, race -> {
            Runnable twice = () -> {
                race.release(race.take());
                race.take();
            };
            race.threads(twice, twice);
            race.afterwards(() -> assertThat(race.pool.stats().totalLeases()).isEqualTo(4));
        });
    }

    @Test
    void guessesAndStackTogetherFindEveryIdleItem() {
        check(4, race -> {
            race.threads(
                    () -> {
                        Lease<Item> first = race.take();
                        race.take();
                        race.release(first);
                    },
                    () -> {
                        race.take();
                        race.release(race.take());
                    });
        });
    }

    @Test
    void twoThreadsWithTheSameSecondGuessGetDifferentItems() {
        check(3, race -> {
            race.take();
            // Until a slot has been used this often, a lease leaves the guess to the path that counts leases.
            for (int round = 0; round < 17; round++) {
                List.of(race.take(), race.take()).forEach(race::release);
            }
            race.threads(race::take, race::take);
        });
    }

    @Test
    void aSlowPopIsNotFooledByATopThatLeftAndCameBack() {
        check(4, List.of(SHRINKS), race -> {
            race.take();
            race.threads(race::take, () -> {
                Lease<Item> top = race.take();
                race.take();
                race.release(top);
            });
        });
    }

    @Test
    void pushesAndPopsAtTheSameTimeLoseNoItem() {
        check(3, List.of(SHRINKS), race -> {
            race.take();
            Lease<Item> one = race.take();
            Lease<Item> other = race.take();
            race.threads(() -> race.release(one), () -> {
                race.release(other);
                race.release(race.take());
            });
        });
    }

    @Test
    void anItemReleasedWhileItsSlotIsPoppedStaysOnTheStack() {
        check(1, race -> {
            Lease<Item> lease = race.take();
            race.threads(() -> race.release(lease), () -> race.pool.tryLease().ifPresent(race::useAndRelease));
        });
    }

    @Test
    void anItemThatTwoThreadsHaveJudgedFitGoesToOneAtATime() {
        check(1, List.of(SHRINKS, RESETS), race -> {
            Runnable once = () -> race.useAndRelease(race.pool.lease());
            race.threads(once, once);
            race.afterwards(() -> assertThat(race.factory.made.get(0).resets).isEqualTo(2));
        });
    }

    @Test
    void checkHolderAndResetTakeTurns() {
        check(1, List.of(CHECKS_INLINE, RESETS), race -> {
            Runnable once = () -> race.useAndRelease(race.pool.lease());
            race.threads(once, once);
            race.afterwards(() -> assertThat(race.factory.made.get(0).resets).isEqualTo(2));
        });
    }
}
