package dev.pooled;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.engine.Locks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How long running threads may pass the first in line. */
class TurnsTest extends PoolFixture {
    private static final Duration TURN = ofMillis(1);

    /** Every hold here is by the test's thread, and a waiter that it passes gets no processor in between. */
    private boolean newcomerGetsThe(Holding holder, List<Holding> kept) {
        // The release would wake the first in line, who must take the pool's lock to compete.
        synchronized (lockOfThePool()) {
            holder.release();
            Optional<Lease<CountedItem>> lease = pool.tryLease();
            lease.ifPresent(passing -> kept.add(endCheck.endLater(new Holding(passing))));
            return lease.isPresent();
        }
    }

    private Object lockOfThePool() {
        return Locks.of(pool);
    }

    @Test
    void eachWaiterCanBePassedForOneTurnFromWhenItIsFirst() {
        start(plain().max(1));
        List<Holding> kept = new ArrayList<>();
        Holding holder = hold();
        Attempt first = enqueue(Caller.BLOCKING);
        Attempt second = enqueue(Caller.BLOCKING);
        clock.advance(ofMillis(10));
        assertThat(newcomerGetsThe(holder, kept)).isFalse();

        clock.advance(TURN.minus(TICK));
        Holding ofFirst = first.granted();
        synchronized (lockOfThePool()) {
            assertThat(newcomerGetsThe(ofFirst, kept)).isTrue();
            clock.jump(TICK);
            assertThat(newcomerGetsThe(kept.get(0), kept)).isFalse();
        }

        second.granted();
    }

    @ParameterizedTest
    @CsvSource({"30000, 100", "40, 20"})
    void nobodyIsPassedWhoHasWaitedATenthOfASecondOrHalfOfTheirTimeout(int timeout, int waited) {
        start(plain().max(1));
        Holding holder = hold();
        Attempt first = enqueue(Caller.BLOCKING);
        Attempt second = enqueue(Caller.BLOCKING, ofMillis(timeout));
        clock.advance(ofMillis(waited));
        holder.release();

        assertThat(newcomerGetsThe(first.granted(), new ArrayList<>())).isFalse();

        second.granted();
    }

    @Test
    void anItemThatNobodyComesBackForAfterABusyTurnStillReachesTheWaiter() {
        Attempt second = afterAReleaseInTheSecondTurn(50);

        assertStillWaiting(second);
        clock.advance(ofMillis(2));

        second.granted();
    }

    @Test
    void afterAQuietTurnAReleaseWakesTheWaiterAtOnce() {
        afterAReleaseInTheSecondTurn(5).granted();
    }

    /** Returns the second of two waiters. The first was passed that many times in its millisecond. */
    private Attempt afterAReleaseInTheSecondTurn(int passes) {
        start(plain().max(2));
        List<Holding> kept = new ArrayList<>(hold(2));
        Attempt first = enqueue(Caller.BLOCKING);
        Attempt second = enqueue(Caller.BLOCKING);
        synchronized (lockOfThePool()) {
            for (int pass = 0; pass < passes; pass++) {
                assertThat(newcomerGetsThe(kept.remove(1), kept)).isTrue();
            }
            clock.jump(TURN);
            kept.get(0).release();
        }
        first.granted();
        kept.get(1).release();
        return second;
    }
}
