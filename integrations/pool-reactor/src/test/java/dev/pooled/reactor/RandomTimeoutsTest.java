package dev.pooled.reactor;

import static dev.pooled.reactor.ReactorPools.withItem;
import static dev.pooled.reactor.ReactorPools.withItemMany;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.KeyedPool;
import dev.pooled.ManagedPool;
import dev.pooled.Pool;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class RandomTimeoutsTest extends PoolFixture {
    private interface Leasing {
        Mono<?> around(SplittableRandom random, Function<Item, Mono<?>> work);
    }

    private enum Ending {
        FINISHED,
        TIMED_OUT_WAITING,
        TIMED_OUT_WORKING
    }

    /** Every future that the pool has returned, so that the garbage collector can give nothing back. */
    private final Queue<Object> futures = new ConcurrentLinkedQueue<>();

    private final AtomicInteger misuses = new AtomicInteger();

    @Test
    void leaveNothingLeasedSharedOrOpen() {
        open(builder -> builder.max(32));
        Pool<Item> remembering = rememberingFutures(Pool.class, pool);

        callManyTimes(
                pool,
                100_000,
                (random, work) -> random.nextBoolean()
                        ? withItem(remembering, work)
                        : withItemMany(remembering, work).then());
    }

    @Test
    void leaveNothingLeasedSharedOrOpenWithManyKeysOnFewPlaces() {
        openKeyed(8, 2);
        KeyedPool<Integer, Item> remembering = rememberingFutures(KeyedPool.class, keyed);

        callManyTimes(keyed, 20_000, (random, work) -> {
            Integer key = random.nextInt(100);
            Function<Item, Mono<?>> checked = item -> {
                misuses.addAndGet(key.equals(item.key) ? 0 : 1);
                return work.apply(item);
            };
            return random.nextBoolean()
                    ? withItem(remembering, key, checked)
                    : withItemMany(remembering, key, checked).then();
        });
    }

    private void callManyTimes(ManagedPool pool, int calls, Leasing leasing) {
        var random = new SplittableRandom(1);

        Map<Ending, Long> endings = Flux.range(0, calls)
                .map(number -> random.split())
                .flatMap(own -> call(leasing, own), 256)
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()))
                .block();

        await().until(() -> pool.stats().leased() == 0 && pool.stats().queued() == 0);
        assertThat(endings).containsOnlyKeys(Ending.values());
        assertThat(endings.values().stream().mapToLong(count -> count).sum()).isEqualTo(calls);
        assertThat(misuses).hasValue(0);
        assertThat(pool.stats().suspectedLeaks()).isZero();
        assertThat(futures).isNotEmpty();
    }

    private Mono<Ending> call(Leasing leasing, SplittableRandom random) {
        Mono<?> reply = random.nextInt(8) == 0
                ? Mono.delay(Duration.ofNanos(random.nextLong(10_000_000)))
                : Mono.just(1).publishOn(Schedulers.parallel());
        var begun = new AtomicBoolean();
        Function<Item, Mono<?>> work = item -> {
            begun.set(true);
            if (item.busy.getAndSet(true) || item.destroyed) {
                misuses.incrementAndGet();
            }
            // Cancelled work leaves its item busy, like a connection with a reply on its way.
            return reply.doOnSuccess(value -> item.busy.set(false));
        };
        return leasing.around(random, work)
                .thenReturn(Ending.FINISHED)
                .timeout(
                        Duration.ofNanos(random.nextLong(1_000_000, 10_000_000)),
                        Mono.fromSupplier(() -> begun.get() ? Ending.TIMED_OUT_WORKING : Ending.TIMED_OUT_WAITING));
    }

    @SuppressWarnings("unchecked") // It forwards to a pool of that type.
    private <P extends ManagedPool> P rememberingFutures(Class<? super P> type, P pool) {
        return (P) Proxy.newProxyInstance(
                Pool.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Object future = method.invoke(pool, arguments);
                    futures.add(future);
                    return future;
                });
    }
}
