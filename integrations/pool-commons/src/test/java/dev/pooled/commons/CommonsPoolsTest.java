package dev.pooled.commons;

import static dev.pooled.commons.Recorder.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pooled.ItemCreationException;
import dev.pooled.Lease;
import dev.pooled.LeaseDeadlockException;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.Pool;
import dev.pooled.StoppedClock;
import dev.pooled.commons.Recorder.Item;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.ObjectPool;
import org.apache.commons.pool2.PooledObject;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each adapter without the other, and what has no twin in Commons Pool. */
@Timeout(120)
class CommonsPoolsTest {
    private final Recorder factory = new Recorder();

    private String steps(int id) {
        return String.join(
                " ",
                factory.callsOn(id).stream().map(call -> call.split(" ", -1)[0]).toList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theStepsKeepTheirOrderThoughItemsAreCheckedWithoutALease(boolean inline) {
        try (Pool<Item> pool = CommonsPools.builder(factory)
                .min(1)
                .max(1)
                .inlineReadyCheck(inline)
                .keepAlive(Duration.ofMillis(5))
                .build()) {
            await().until(() -> factory.made.get(0).getBorrowedCount() >= 3);

            pool.run(item -> assertThat(steps(item.id)).matches("(activate validate passivate )*activate validate"));
            String async = pool.callAsync(item -> CompletableFuture.completedFuture(steps(item.id)))
                    .join();

            assertThat(async).matches("(activate validate passivate )*activate validate");
        }
    }

    @Test
    void anObjectThatIsTakenBackIsLetGoAndMayStillBeReturned() throws Exception {
        try (ObjectPool<Object> pool = CommonsPools.asObjectPool(
                Pool.builder(Object::new).maxLeaseTime(Duration.ofMillis(20)).build())) {
            // After a stall, a lease can be over before it is handed out.
            Object late = await().ignoreExceptions().until(pool::borrowObject, Objects::nonNull);
            WeakReference<Object> leaked =
                    await().ignoreExceptions().until(() -> new WeakReference<>(pool.borrowObject()), Objects::nonNull);
            await().until(() -> pool.getNumActive() == 0);

            await().ignoreExceptions().until(() -> {
                pool.borrowObject();
                System.gc();
                return leaked.refersTo(null);
            });

            assertThatCode(() -> pool.returnObject(late)).doesNotThrowAnyException();
        }
    }

    @Test
    void theFirstItemsWaitPassivated() {
        try (Pool<Item> pool = StoppedClock.build(CommonsPools.builder(factory).min(2))) {
            assertThat(pool.stats().available()).isEqualTo(2);
            assertThat(List.of(steps(1), steps(2))).containsOnly("activate validate passivate");
        }
    }

    @Test
    void anIdleItemIsActivatedOnTheCallersThread() {
        List<Thread> threads = new CopyOnWriteArrayList<>();
        var noting = new Recorder() {
            @Override
            public void activateObject(PooledObject<Item> pooled) {
                threads.add(Thread.currentThread());
            }
        };
        try (Pool<Item> pool = StoppedClock.build(CommonsPools.builder(noting).max(1))) {
            pool.lease().release();

            pool.lease().release();

            assertThat(threads).endsWith(Thread.currentThread());
        }
    }

    @Test
    void failedWorkDestroysTheItemWithoutPassivatingIt() {
        try (Pool<Item> pool = StoppedClock.build(CommonsPools.builder(factory))) {
            assertThatThrownBy(() -> pool.run(item -> {
                        throw new IOException("broken");
                    }))
                    .hasMessage("broken");

            factory.awaitDestroyed(1, DestroyMode.NORMAL);
            assertThat(steps(1)).isEqualTo("activate validate destroy");
        }
    }

    @Test
    void anAbortedItemIsLeftToItsHungHookAndThenDestroyedAsAbandoned() throws Exception {
        var hooks = new FactoryHooks.Plain<>(factory);
        Item item = hooks.create();

        hooks.abort(item);
        assertThat(factory.calls).isEmpty();
        hooks.destroy(item);

        assertThat(factory.calls).containsExactly("destroy 1 INVALID ABANDONED");
    }

    @Test
    void settingsThatWouldLendAnItemThatIsNotActiveAreRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(CommonsPools.builder(factory).skipReadyCheckWithin(Duration.ofSeconds(1))::build)
                .withMessageStartingWith("skipReadyCheckWithin cannot be set");
        assertThatIllegalArgumentException()
                .isThrownBy(CommonsPools.builder(factory.keyed(List.of())).preparation(item -> true)::build)
                .withMessageStartingWith("preparation cannot be set");
    }

    @Test
    void aFactoryThatReturnsNothingOrTheSameObjectAgainIsNamedAndHarmsNoHolder() throws Exception {
        PooledObject<Item> only = factory.makeObject();
        var repeating = new Recorder() {
            @Override
            public PooledObject<Item> makeObject() {
                return only;
            }
        };
        var empty = new Recorder() {
            @Override
            public PooledObject<Item> makeObject() {
                return null;
            }
        };
        try (Pool<Item> pool =
                        StoppedClock.build(CommonsPools.builder(repeating).min(1));
                Pool<Item> never = StoppedClock.build(CommonsPools.builder(empty))) {
            assertThatThrownBy(never::lease)
                    .isInstanceOf(ItemCreationException.class)
                    .hasMessageContaining("makeObject returned null");
            try (Lease<Item> held = pool.lease()) {
                var second = pool.leaseAsync();
                Throwable failure =
                        await().until(() -> pool.stats().creationFailure().orElse(null), Objects::nonNull);
                second.cancel(false);
                assertThat(failure).hasMessageContaining("already in the pool");
                assertThat(held.get()).isSameAs(only.getObject());
            }

            assertThat(repeating.calls).last().asString().startsWith("passivate 1");
        }
    }

    @Test
    void anyPoolCanBeAnObjectPool() throws Exception {
        Pool<StringBuilder> plain = StoppedClock.build(
                Pool.builder(StringBuilder::new).min(1).max(1).leaseTimeout(Duration.ZERO));
        try (ObjectPool<StringBuilder> pool = CommonsPools.asObjectPool(plain)) {
            StringBuilder text = pool.borrowObject();

            assertThatThrownBy(pool::borrowObject)
                    .isInstanceOf(NoSuchElementException.class)
                    .hasCauseInstanceOf(LeaseTimeoutException.class);

            CompletableFuture.runAsync(() -> {
                        try {
                            pool.returnObject(text);
                        } catch (Exception failure) {
                            throw new AssertionError(failure);
                        }
                    })
                    .join();
            assertThat(pool.borrowObject()).isSameAs(text);
            pool.invalidateObject(text, DestroyMode.ABANDONED);
        }
        assertThat(plain.isClosed()).isTrue();
    }

    @Test
    void clearDoesNotFailBecauseThePoolCannotRefill() throws Exception {
        try (ObjectPool<Item> pool = CommonsPools.asObjectPool(
                StoppedClock.build(CommonsPools.builder(factory).min(1)))) {
            factory.failures.put("make", new IOException("down"));

            pool.clear();

            factory.awaitDestroyed(1, DestroyMode.NORMAL);
        }
    }

    @Test
    void norDoesItFailForATimeoutOrAnInterrupt() throws Exception {
        CountDownLatch cleared = new CountDownLatch(1);
        var slow = new Recorder() {
            @Override
            public PooledObject<Item> makeObject() throws Exception {
                if (!made.isEmpty()) {
                    cleared.await();
                }
                return super.makeObject();
            }
        };
        try (ObjectPool<Item> pool = CommonsPools.asObjectPool(
                CommonsPools.builder(slow).min(1).leaseTimeout(Duration.ZERO).build())) {
            pool.clear();
            Thread.currentThread().interrupt();
            pool.clear();

            assertThat(Thread.interrupted()).isTrue();
            slow.awaitDestroyed(1, DestroyMode.NORMAL);
            cleared.countDown();
        }
    }

    @Test
    void aDeadlockOfBorrowersIsAnExhaustedPool() throws Exception {
        CyclicBarrier together = new CyclicBarrier(2);
        ExecutorService threads = Executors.newCachedThreadPool();
        try (ObjectPool<Item> pool =
                CommonsPools.asObjectPool(CommonsPools.builder(factory).max(2).build())) {
            Callable<Optional<Throwable>> nest = () -> {
                Item outer = pool.borrowObject();
                together.await();
                Throwable failure = catchThrowable(() -> pool.returnObject(pool.borrowObject()));
                pool.returnObject(outer);
                return Optional.ofNullable(failure);
            };

            var outcomes = threads.invokeAll(List.of(nest, nest));

            assertThat(Stream.concat(outcomes.get(0).get().stream(), outcomes.get(1).get().stream())
                            .toList())
                    .singleElement(InstanceOfAssertFactories.THROWABLE)
                    .isInstanceOf(NoSuchElementException.class)
                    .hasCauseInstanceOf(LeaseDeadlockException.class);
        } finally {
            threads.shutdown();
        }
    }
}
