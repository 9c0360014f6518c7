package dev.pooled;

import static dev.pooled.Eventually.resultOf;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Two calls at the same instant, many times over, on both of the engine's ways to release. */
@ParameterizedClass(name = "with reset: {0}")
@ValueSource(booleans = {true, false})
class RaceTest extends PoolFixture {
    @RegisterExtension
    final Race race = new Race();

    @Parameter
    boolean withReset;

    private PoolBuilder<CountedItem> racing() {
        return Pool.builder(withReset ? factory : factory.withoutReset())
                .name(id)
                .max(1);
    }

    @EachCaller
    void aReleaseNeverSlipsPastACallerWhoIsJoiningTheQueue(Caller caller) {
        start(racing());
        for (int round = 0; round < Race.ROUNDS; round++) {
            Holding holder = new Holding(pool.lease());
            race.run(
                    holder::release,
                    () -> new Holding(caller == Caller.BLOCKING ? pool.lease() : resultOf(pool.leaseAsync()))
                            .release());
        }
        assertThat(pool.stats().totalLeases()).isEqualTo(2L * Race.ROUNDS);
    }

    @ParameterizedTest
    @EnumSource
    void whenAFutureEndsAsItsItemArrivesEitherTheCallerOrThePoolHasIt(Ending ending) {
        start(racing());
        for (int round = 0; round < Race.ROUNDS; round++) {
            Holding holder = new Holding(pool.lease());
            var future = pool.leaseAsync();
            race.run(holder::release, () -> ending.end(future));
            releaseIfGranted(future);
        }
        assertThat(factory.created()).isOne();
    }

    @Test
    void cancellingCallAsyncAsItsItemArrivesLosesNothing() {
        start(racing().asyncExecutor(Runnable::run));
        for (int round = 0; round < Race.ROUNDS; round++) {
            Holding holder = new Holding(pool.lease());
            var call = pool.callAsync(item -> completedFuture(item.use()));
            race.run(holder::release, () -> call.cancel(false));
        }
        assertThat(factory.created()).isOne();
    }

    @EachCaller
    void whenATimeoutMeetsAReleaseTheWaiterHasOneOutcome(Caller caller) {
        start(racing().min(1));
        Random random = new Random(2);
        long timeouts = 0;
        for (int round = 0; round < Race.ROUNDS / 10; round++) {
            Holding holder = new Holding(pool.lease());
            Attempt waiter = caller.start(pool, ofMillis(1));
            LockSupport.parkNanos(random.nextLong(800_000, 1_300_000));
            holder.release();
            if (resultOf(waiter.outcome().exceptionally(failure -> null)) == null) {
                assertThat(waiter.failure()).isInstanceOf(LeaseTimeoutException.class);
                timeouts++;
            } else {
                waiter.granted().release();
            }
        }
        assertThat(pool.stats())
                .returns(timeouts, PoolStats::leaseExceptions)
                .returns(2L * (Race.ROUNDS / 10) - timeouts, PoolStats::totalLeases);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whenAnInterruptMeetsAReleaseTheInterruptIsNotSwallowed(boolean fair) {
        start(racing().fair(fair));
        Thread waiter = Thread.currentThread();
        for (int round = 0; round < Race.ROUNDS; round++) {
            Holding holder = new Holding(pool.lease());
            List<Runnable> steps = Arrays.asList(holder::release, waiter::interrupt);
            Collections.rotate(steps, round);
            CompletableFuture<Void> done = new CompletableFuture<>();
            race.run(
                    () -> {
                        assertThat(catchThrowable(() -> pool.run(CountedItem::use)))
                                .matches(failure -> failure == null || failure instanceof LeaseInterruptedException);
                        done.join();
                        assertThat(Thread.interrupted()).isTrue();
                    },
                    () -> {
                        steps.forEach(Runnable::run);
                        done.complete(null);
                    });
        }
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
            race.run(next::close, next::invalidate);
            next = pool.lease();
            kept += next.get().use() == before ? 1 : 0;
        }
        assertThat(factory.calls(Hook.RESET)).isEqualTo(withReset ? kept : 0);
        assertThat(factory.destroyed()).isEqualTo(Race.ROUNDS - kept);
        next.release();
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
            race.run(() -> pool.run(CountedItem::use), pool::clear);
            assertThat(pool.call(CountedItem::use)).isGreaterThan(before);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"release", "invalidate", "lease", "create"})
    void anItemInTransitAtCloseIsDestroyed(String transit) {
        for (int round = 0; round < Race.ROUNDS / 20; round++) {
            start(racing().max(2));
            Holding holder = new Holding(pool.lease());
            if (transit.equals("lease")) {
                holder.release();
            }
            race.run(
                    () -> {
                        var unused = pool.closeAsync();
                    },
                    switch (transit) {
                        case "release" -> holder::release;
                        case "invalidate" -> holder::invalidate;
                        default -> () -> releaseIfGranted(pool.leaseAsync());
                    });
            holder.release();
            resultOf(pool.closeAsync());
            assertThat(factory.aliveIds()).isEmpty();
        }
        endCheck.forgetPool();
    }

    private static void releaseIfGranted(CompletableFuture<Lease<CountedItem>> future) {
        Lease<CountedItem> lease = resultOf(future.exceptionally(failure -> null));
        if (lease != null) {
            new Holding(lease).release();
        }
    }
}
