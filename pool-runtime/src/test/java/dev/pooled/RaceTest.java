package dev.pooled;

import static dev.pooled.Eventually.resultOf;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Two calls at the same instant, many times over, on both of the engine's ways to release. Where a caller can tell
 * which came first, the test must see both outcomes.
 */
@ParameterizedClass(name = "with reset: {0}")
@ValueSource(booleans = {true, false})
class RaceTest extends PoolFixture {
    @RegisterExtension
    final Race race = new Race();

    private final HeadStart headStart = new HeadStart();

    @Parameter
    boolean withReset;

    private PoolBuilder<CountedItem> racing() {
        return Pool.builder(withReset ? factory : factory.withoutReset())
                .name(id)
                .max(1);
    }

    @Test
    void aReleaseNeverSlipsPastAThreadThatIsJoiningTheQueue() {
        start(racing());
        for (int round = 0; round < Race.ROUNDS; round++) {
            Holding holder = new Holding(pool.lease());
            race.run(holder::release, () -> new Holding(pool.lease()).release());
        }
        assertThat(pool.stats().totalLeases()).isEqualTo(2L * Race.ROUNDS);
    }

    @Test
    void aReleaseNeverSlipsPastAFutureThatIsJoiningTheQueue() {
        start(racing());
        AtomicBoolean servedAtOnce = new AtomicBoolean();
        for (int round = 0; round < Race.ROUNDS; round++) {
            Holding holder = new Holding(pool.lease());
            headStart.run(race, holder::release, () -> {
                var future = pool.leaseAsync();
                servedAtOnce.set(future.isDone());
                new Holding(resultOf(future)).release();
            });
            headStart.record(servedAtOnce.get());
        }
        assertThat(pool.stats().totalLeases()).isEqualTo(2L * Race.ROUNDS);
        headStart.assertBothOutcomes();
    }

    @ParameterizedTest
    @EnumSource
    void whenAFutureEndsAsItsItemArrivesEitherTheCallerOrThePoolHasIt(Ending ending) {
        start(racing());
        for (int round = 0; round < Race.ROUNDS; round++) {
            Holding holder = new Holding(pool.lease());
            var future = pool.leaseAsync();
            headStart.run(race, holder::release, () -> ending.end(future));
            headStart.record(releaseIfGranted(future));
        }
        assertThat(factory.created()).isOne();
        headStart.assertBothOutcomes();
    }

    @Test
    void cancellingCallAsyncAsItsItemArrivesLosesNothing() {
        start(racing().asyncExecutor(Runnable::run));
        for (int round = 0; round < Race.ROUNDS; round++) {
            Holding holder = new Holding(pool.lease());
            var call = pool.callAsync(item -> completedFuture(item.use()));
            headStart.run(race, holder::release, () -> call.cancel(false));
            headStart.record(!call.isCancelled());
        }
        assertThat(factory.created()).isOne();
        headStart.assertBothOutcomes();
    }

    @EachCaller
    void whenATimeoutMeetsAReleaseTheWaiterHasOneOutcome(Caller caller) {
        start(racing().min(1));
        long timeouts = 0;
        for (int round = 0; round < Race.ROUNDS / 10; round++) {
            Holding holder = new Holding(pool.lease());
            Attempt waiter = caller.start(pool, ofMillis(1));
            LockSupport.parkNanos(ofMillis(1).toNanos() - headStart.nanos());
            holder.release();
            boolean timedOut = resultOf(waiter.outcome().exceptionally(failure -> null)) == null;
            headStart.record(!timedOut);
            if (timedOut) {
                assertThat(waiter.failure()).isInstanceOf(LeaseTimeoutException.class);
                timeouts++;
            } else {
                waiter.granted().release();
            }
        }
        assertThat(pool.stats())
                .returns(timeouts, PoolStats::leaseExceptions)
                .returns(2L * (Race.ROUNDS / 10) - timeouts, PoolStats::totalLeases);
        headStart.assertBothOutcomes();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whenAnInterruptMeetsAReleaseTheInterruptIsNotSwallowed(boolean fair) {
        start(racing().fair(fair));
        Thread waiter = Thread.currentThread();
        for (int round = 0; round < Race.ROUNDS; round++) {
            Holding holder = new Holding(pool.lease());
            AtomicReference<Throwable> failure = new AtomicReference<>();
            CompletableFuture<Void> done = new CompletableFuture<>();
            race.run(
                    () -> {
                        failure.set(catchThrowable(() -> pool.run(CountedItem::use)));
                        done.join();
                        assertThat(Thread.interrupted()).isTrue();
                    },
                    () -> {
                        headStart.runHere(holder::release, waiter::interrupt);
                        done.complete(null);
                    });
            assertThat(failure)
                    .hasValueMatching(thrown -> thrown == null || thrown instanceof LeaseInterruptedException);
            headStart.record(failure.get() == null);
        }
        headStart.assertBothOutcomes();
    }

    @Test
    void ofTwoReleasesAtOnceExactlyOneTakesEffect() {
        start(racing().max(2));
        for (int round = 0; round < Race.ROUNDS; round++) {
            Lease<CountedItem> lease = pool.lease();
            race.run(lease::close, lease::release);
            List.of(new Holding(pool.lease()), new Holding(pool.lease())).forEach(Holding::release);
        }
        assertThat(factory.calls(Hook.RESET)).isEqualTo(withReset ? 3 * Race.ROUNDS : 0);
        assertThat(pool.stats().available()).isEqualTo(2);
    }

    @Test
    void ofAReleaseAndAnInvalidationAtOnceExactlyOneTakesEffect() {
        start(racing());
        int kept = 0;
        Lease<CountedItem> next = pool.lease();
        for (int round = 0; round < Race.ROUNDS; round++) {
            int before = next.get().use();
            headStart.run(race, next::close, next::invalidate);
            next = pool.lease();
            boolean released = next.get().use() == before;
            headStart.record(released);
            kept += released ? 1 : 0;
        }
        assertThat(factory.calls(Hook.RESET)).isEqualTo(withReset ? kept : 0);
        assertThat(factory.destroyed()).isEqualTo(Race.ROUNDS - kept);
        next.release();
        headStart.assertBothOutcomes();
    }

    @Test
    void anItemReleasedDuringAClearIsNeverLentAgain() {
        start(racing());
        for (int round = 1; round <= Race.ROUNDS; round++) {
            Holding holder = new Holding(pool.lease());
            assertThat(holder.id()).isEqualTo(round);
            race.run(holder::release, pool::clear);
        }
    }

    @Test
    void anItemLeasedDuringAClearIsNeverLentAgain() {
        start(racing());
        for (int round = 0; round < Race.ROUNDS; round++) {
            int before = pool.call(CountedItem::use);
            AtomicInteger lent = new AtomicInteger();
            headStart.run(race, () -> lent.set(pool.call(CountedItem::use)), pool::clear);
            headStart.record(lent.get() == before);
            assertThat(pool.call(CountedItem::use)).isGreaterThan(before);
        }
        headStart.assertBothOutcomes();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anItemReturnedAtCloseIsDestroyed(boolean invalidated) {
        for (int round = 0; round < Race.ROUNDS / 20; round++) {
            start(racing().max(2));
            Holding holder = new Holding(pool.lease());
            race.run(this::beginToClose, invalidated ? holder::invalidate : holder::release);
            resultOf(pool.closeAsync());
            assertThat(factory.aliveIds()).isEmpty();
        }
        endCheck.forgetPool();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anItemLeasedOrCreatedAtCloseIsDestroyed(boolean oneIsIdle) {
        AtomicBoolean granted = new AtomicBoolean();
        for (int round = 0; round < Race.ROUNDS / 20; round++) {
            start(racing().max(2));
            Holding holder = new Holding(pool.lease());
            if (oneIsIdle) {
                holder.release();
            }
            headStart.run(race, this::beginToClose, () -> granted.set(releaseIfGranted(pool.leaseAsync())));
            headStart.record(!granted.get());
            holder.release();
            resultOf(pool.closeAsync());
            assertThat(factory.aliveIds()).isEmpty();
        }
        endCheck.forgetPool();
        headStart.assertBothOutcomes();
    }

    private void beginToClose() {
        var unused = pool.closeAsync();
    }

    private static boolean releaseIfGranted(CompletableFuture<Lease<CountedItem>> future) {
        Lease<CountedItem> lease = resultOf(future.exceptionally(failure -> null));
        if (lease != null) {
            new Holding(lease).release();
        }
        return lease != null;
    }
}
