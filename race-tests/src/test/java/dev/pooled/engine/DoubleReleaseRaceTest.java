package dev.pooled.engine;

import static dev.pooled.engine.ModelChecker.check;
import static dev.pooled.engine.Race.Trait.RESETS;
import static dev.pooled.engine.Race.Trait.SHRINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Lease;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Two threads end one lease, and one of them goes on to take the next. */
class DoubleReleaseRaceTest {
    @Test
    void aSecondReleaseDoesNotEndTheNextLease() {
        check(1, race -> {
            Lease<Item> lease = race.finish(race.take());
            race.threads(lease::release, () -> releaseAndAsk(race, lease));
            race.afterwards(() -> assertThat(race.held).hasSize(1));
        });
    }

    @Test
    void twoReleasesPushTheSlotOnce() {
        check(3, List.of(SHRINKS), race -> {
            race.take();
            Lease<Item> popped = race.finish(race.take());
            race.threads(popped::release, () -> {
                popped.release();
                race.take();
            });
        });
    }

    @Test
    void twoReleasesResetOnceAndNeverUnderTheNextHolder() {
        check(1, List.of(RESETS), race -> {
            Lease<Item> lease = race.finish(race.take());
            race.threads(lease::release, () -> releaseAndAsk(race, lease));
            race.afterwards(() -> {
                assertThat(race.held).hasSize(1);
                assertThat(race.factory.made.get(0).resets).isOne();
            });
        });
    }

    @Test
    void releaseAgainstInvalidateKeepsOrDestroysTheItemButNotBoth() {
        check(1, race -> {
            Lease<Item> lease = race.finish(race.take());
            race.threads(lease::invalidate, () -> releaseAndAsk(race, lease));
            race.afterwards(() -> assertThat(race.held).hasSize(1));
        });
    }

    @Test
    void aLateReleaseDoesNotTouchTheSlotsNextItem() {
        check(1, race -> {
            Lease<Item> lease = race.finish(race.take());
            race.threads(lease::release, () -> {
                lease.invalidate();
                race.ask();
                race.background.runWorkers();
            });
            race.afterwards(() -> assertThat(race.held).hasSize(1));
        });
    }

    private static void releaseAndAsk(Race race, Lease<Item> lease) {
        lease.release();
        race.ask();
    }
}
