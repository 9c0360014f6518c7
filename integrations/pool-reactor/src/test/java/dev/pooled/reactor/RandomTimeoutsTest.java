package dev.pooled.reactor;

import static dev.pooled.reactor.ReactorPools.withItem;
import static dev.pooled.reactor.ReactorPools.withItemMany;
import static org.assertj.core.api.Assertions.assertThat;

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
    private static final int CALLS = 100_000;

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
        Pool<Item> remembering = rememberingFutures();
        var random = new SplittableRandom(1);

        Map<Ending, Long> endings = Flux.range(0, CALLS)
                .map(number -> random.split())
                .flatMap(own -> call(remembering, own), 256)
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()))
                .block();

        await().until(() -> pool.stats().leased() == 0 && pool.stats().queued() == 0);
        assertThat(endings).containsOnlyKeys(Ending.values());
        assertThat(endings.values().stream().mapToLong(count -> count).sum()).isEqualTo(CALLS);
        assertThat(misuses).hasValue(0);
        assertThat(pool.stats().suspectedLeaks()).isZero();
        assertThat(futures).isNotEmpty();
    }

    private Mono<Ending> call(Pool<Item> from, SplittableRandom random) {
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
        Mono<?> call = random.nextBoolean()
                ? withItem(from, work)
                : withItemMany(from, work).then();
        return call.thenReturn(Ending.FINISHED)
                .timeout(
                        Duration.ofNanos(random.nextLong(1_000_000, 10_000_000)),
                        Mono.fromSupplier(() -> begun.get() ? Ending.TIMED_OUT_WORKING : Ending.TIMED_OUT_WAITING));
    }

    @SuppressWarnings("unchecked") // It forwards to a pool of items.
    private Pool<Item> rememberingFutures() {
        return (Pool<Item>) Proxy.newProxyInstance(
                Pool.class.getClassLoader(), new Class<?>[] {Pool.class}, (proxy, method, arguments) -> {
                    Object future = method.invoke(pool, arguments);
                    futures.add(future);
                    return future;
                });
    }
}
