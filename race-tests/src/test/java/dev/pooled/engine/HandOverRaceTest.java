package dev.pooled.engine;

import static dev.pooled.engine.ModelChecker.check;
import static dev.pooled.engine.Race.Trait.DELIVERS_INLINE;
import static dev.pooled.engine.Race.Trait.WAITERS_AGE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Lease;
import dev.pooled.LeaseInterruptedException;
import dev.pooled.LeaseTimeoutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** A hand-over against a waiter who gives up. Either may win, but the item must end up with somebody or idle. */
class HandOverRaceTest {
    @Test
    void cancellingDuringAHandOverPassesTheItemToTheNextWaiter() {
        check(1, List.of(DELIVERS_INLINE), race -> {
            Lease<Item> lease = race.take();
            CompletableFuture<Lease<Item>> first = race.ask();
            CompletableFuture<Lease<Item>> second = race.ask();
            race.threads(() -> race.release(lease), () -> first.cancel(false));
            race.afterwards(() -> {
                assertThat(first).isDone();
                assertThat(second.isDone()).as("the second is served").isEqualTo(first.isCancelled());
                assertThat(race.pool.stats().totalLeases()).isEqualTo(2);
            });
        });
    }

    @Test
    void aCancelThatLosesToTheWorkerLeavesALeaseToRelease() {
        check(1, race -> {
            Lease<Item> lease = race.take();
            CompletableFuture<Lease<Item>> future = race.pool.leaseAsync();
            race.release(lease);
            race.threads(race.background::runWorkers, () -> {
                if (!future.cancel(false)) {
                    race.useAndRelease(future.getNow(null));
                }
                race.ask();
            });
            race.afterwards(() -> assertThat(race.held).hasSize(1));
        });
    }

    @Test
    void twoCancelsTakeAGrantBackOnce() {
        check(1, race -> {
            Lease<Item> lease = race.take();
            CompletableFuture<Lease<Item>> first = race.ask();
            CompletableFuture<Lease<Item>> second = race.ask();
            race.release(lease);
            race.threads(() -> first.cancel(false), () -> first.completeExceptionally(new IllegalStateException()));
            race.afterwards(() -> assertThat(second).isCompleted());
        });
    }

    @Test
    void aFutureEitherTimesOutOrGetsTheItem() {
        check(1, List.of(DELIVERS_INLINE), race -> {
            Lease<Item> lease = race.take();
            CompletableFuture<Lease<Item>> future = race.ask();
            race.threads(() -> race.release(lease), () -> {
                race.timeOut();
                race.background.runWorkers();
            });
            race.afterwards(() -> {
                assertThat(future).isDone();
                assertThat(race.pool.stats().leaseExceptions()).isEqualTo(1 - race.held.size());
            });
        });
    }

    @Test
    void aThreadEitherTimesOutOrGetsTheItem() {
        check(1, race -> {
            Lease<Item> lease = race.take();
            AtomicBoolean timedOut = new AtomicBoolean();
            Runnable waiter = () -> {
                try {
                    race.hold(race.pool.lease());
                } catch (LeaseTimeoutException timeout) {
                    timedOut.set(true);
                }
            };
            race.threads(waiter, () -> race.release(lease), race::timeOut);
            race.afterwards(() -> assertThat(race.pool.stats().available()).isEqualTo(timedOut.get() ? 1 : 0));
        });
    }

    @Test
    void anInterruptedThreadLeavesTheItemToTheNextWaiter() {
        check(1, List.of(WAITERS_AGE), race -> {
            Lease<Item> lease = race.take();
            Runnable interrupted = () -> {
                Thread.currentThread().interrupt();
                try {
                    race.useAndRelease(race.pool.lease());
                } catch (LeaseInterruptedException expected) {
                    // Or the item came first.
                } finally {
                    Thread.interrupted();
                }
            };
            race.threads(interrupted, () -> {
                race.release(lease);
                race.hold(race.pool.lease());
            });
        });
    }
}
