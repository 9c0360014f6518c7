package dev.pooled;

import static dev.pooled.Eventually.until;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Growing serves waiters at once, and shrinking never disturbs a holder. */
class ResizeTest extends ContractFixture {
    @EachCaller
    void growingServesWaitersAtOnce(Caller caller) {
        start(plain().max(1));
        hold();
        Attempt first = enqueue(caller);
        Attempt second = enqueue(caller);
        clock.advance(ofMillis(3));

        resize(0, 2);

        assertThat(first.granted().id()).isEqualTo(2);
        assertStillWaiting(second);
    }

    @Test
    void raisingMinFillsThePoolAndShowsInTheOptions() {
        start(plain().max(1).fair(true));

        resize(3, 5);

        awaitStat(PoolStats::available, 3);
        assertThat(pool.options())
                .returns(3, PoolOptions::min)
                .returns(5, PoolOptions::max)
                .returns(true, PoolOptions::fair);
    }

    @EachCaller
    void shrinkingDestroysIdleItemsNowAndLeasedOnesAsTheyComeBack(Caller caller) {
        start(plain().max(4).listener(events));
        List<Holding> holders = hold(4);
        holders.get(3).release();

        resize(0, 1);

        awaitAlive(1, 2, 3);
        Attempt waiter = enqueue(caller);
        holders.get(0).release();
        holders.get(1).release();
        awaitAlive(3);
        assertStillWaiting(waiter);
        holders.get(2).release();
        assertThat(waiter.granted().id()).isEqualTo(3);
        events.awaitDestroyed(DestroyReason.RESIZED, DestroyReason.RESIZED, DestroyReason.RESIZED);
    }

    @Test
    void growingAgainSparesItemsThatHadNotYetComeBack() {
        start(plain().max(3));
        List<Holding> holders = hold(3);

        resize(0, 1);
        resize(0, 3);
        holders.forEach(Holding::release);

        assertThat(pool.stats().available()).isEqualTo(3);
    }

    @Test
    void itemsBeingCreatedBeyondTheNewMaxAreNotKept() {
        Gate create = factory.blockEvery(Hook.CREATE);
        start(plain().min(3).max(3).failFast(false));
        create.awaitArrivals(3);

        resize(0, 1);
        create.open();

        until("the surplus to be destroyed", () -> factory.destroyed() == 2);
        awaitStat(PoolStats::available, 1);
    }

    @ParameterizedTest
    @CsvSource({"-1, 5, min", "0, 0, max", "6, 5, min"})
    void badBoundsAreRefusedByNameAndChangeNothing(int min, int max, String named) {
        start(plain().max(2));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.resize(min, max))
                .withMessageStartingWith(named);

        assertThat(pool.options()).returns(0, PoolOptions::min).returns(2, PoolOptions::max);
    }
}
