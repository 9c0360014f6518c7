package dev.pooled;

import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.until;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.internal.Activating;
import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** Where the check activates an item, one that nobody holds is not left active. */
class ActivationTest extends PoolFixture {
    private final Set<Integer> active = ConcurrentHashMap.newKeySet();

    private final class Factory implements ItemFactory<CountedItem>, PreparationStrategy<CountedItem>, Activating {
        @Override
        public CountedItem create() throws Exception {
            return factory.create();
        }

        @Override
        public boolean isReady(CountedItem item) throws Exception {
            assertThat(active.add(item.id)).as("activated once").isTrue();
            factory.isReady(item);
            return true;
        }

        @Override
        public void reset(CountedItem item) throws Exception {
            factory.reset(item);
            active.remove(item.id);
        }

        @Override
        public void destroy(CountedItem item) throws Exception {
            factory.destroy(item);
        }
    }

    private PoolBuilder<CountedItem> activating() {
        return Pool.builder(new Factory()).name(id).environment(environment).listener(events);
    }

    @Test
    void aStartWaitsUntilItsItemsAreResetAndIdle() {
        Gate reset = factory.blockNext(Hook.RESET);
        var started = inThread(() -> start(activating().min(3).max(3)));
        reset.awaitArrivals(1);
        until("the other two", () -> factory.calls(Hook.RESET) == 3 && active.size() == 1);
        assertThat(started).isNotDone();

        reset.open();
        Eventually.resultOf(started);

        assertThat(active).isEmpty();
        assertThat(pool.stats().available()).isEqualTo(3);
        Holding holder = hold();
        assertThat(active).containsExactly(holder.id());
    }

    @Test
    void aKeepAliveCheckIsUndoneAndLeavesTheIdleTimeRunning() {
        start(activating().max(1).keepAlive(ofSeconds(3)).idleTimeout(ofSeconds(10)));
        hold().release();

        for (int second = 0; second < 13; second++) {
            clock.advance(ofSeconds(1));
            eventually(() -> assertThat(pool.stats()).matches(stats -> stats.available() == stats.allocated()));
            assertThat(active).isEmpty();
        }

        assertThat(factory.calls(Hook.IS_READY)).isGreaterThan(2);
        events.awaitDestroyed(DestroyReason.IDLE_TIMEOUT);
    }

    @EachCaller
    void aCheckWhoseCallerHasLeftIsUndone(Caller caller) {
        start(activating().min(1).max(1));
        Gate check = factory.blockNext(Hook.IS_READY);
        Attempt leaves = enqueue(caller);
        check.awaitArrivals(1);

        leaves.abandon();
        awaitStat(PoolStats::queued, 0);
        check.open();

        awaitStat(PoolStats::available, 1);
        assertThat(active).isEmpty();
    }

    @Test
    void aLeaseThatNeverReachedItsFutureIsUndone() {
        Queue<Runnable> undelivered = new ConcurrentLinkedQueue<>();
        start(activating().min(1).max(1).asyncExecutor(undelivered::add));
        Holding holder = hold();
        var future = pool.leaseAsync();
        holder.release();
        until("the grant", () -> !undelivered.isEmpty());

        future.cancel(false);
        undelivered.remove().run();

        awaitStat(PoolStats::available, 1);
        assertThat(active).isEmpty();
        pool.close();
    }

    @Test
    void aNewItemThatCannotBeResetStopsAStart() {
        factory.always(Hook.RESET, Action.throwing(refused));

        assertThatThrownBy(() -> start(activating().min(1).max(1)))
                .isInstanceOf(PoolException.class)
                .hasCause(refused);

        assertThat(factory.created()).isOne();
    }

    @Test
    void newItemsThatCannotBeResetAreMadeWithGrowingPauses() {
        factory.always(Hook.RESET, Action.throwing(refused));
        start(activating().min(5).max(5).maxConcurrentCreates(1).failFast(false));

        clock.pass(ofSeconds(10), ofMillis(100));

        assertThat(factory.created()).isBetween(5, 9);
        assertThat(pool.stats().creationFailure()).contains(refused);
        factory.recover();
        clock.pass(ofSeconds(30), ofSeconds(1));
        assertThat(pool.stats()).returns(5, PoolStats::available).returns(Optional.empty(), PoolStats::creationFailure);
    }

    @Test
    void aNewItemWhoseResetHangsStopsAStart() {
        Gate reset = factory.blockNext(Hook.RESET);
        var started = inThread(() -> start(activating().min(1).max(1).closeTimeout(Duration.ZERO)));
        reset.awaitArrivals(1);

        clock.pass(ofSeconds(11), ofSeconds(1));

        until("the start to end", started::isDone);
        assertThatThrownBy(started::join).hasRootCauseInstanceOf(TimeoutException.class);
    }

    @Test
    void aClearFailsIfItsNewItemsCannotBeReset() {
        start(activating().min(1).max(1));
        factory.always(Hook.RESET, Action.throwing(refused));

        assertThatThrownBy(pool::clear).hasCause(refused);
    }

    @Test
    void aCallerDoesNotCountOnAHungFirstResetForAsLongAsOnACreation() {
        Gate create = factory.blockNext(Hook.CREATE);
        Gate reset = factory.blockNext(Hook.RESET);
        start(activating().min(1).max(2).failFast(false));
        create.awaitArrivals(1);
        clock.pass(ofSeconds(4), ofSeconds(1));
        create.open();
        reset.awaitArrivals(1);
        Attempt caller = enqueue(Caller.ASYNC);

        clock.pass(ofSeconds(2), ofMillis(100));

        assertThat(caller.granted().id()).isEqualTo(2);
    }
}
