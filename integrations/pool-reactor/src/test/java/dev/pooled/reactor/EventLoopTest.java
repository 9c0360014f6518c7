package dev.pooled.reactor;

import static dev.pooled.reactor.ReactorPools.withItem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.PoolException;
import java.io.IOException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.blockhound.BlockHound;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** BlockHound watches Reactor's parallel threads, which stand for event loops. */
class EventLoopTest extends PoolFixture {
    /** Recorded and not thrown, because the pool would catch an error from a hook. */
    private static final Queue<Throwable> BLOCKED = new ConcurrentLinkedQueue<>();

    @BeforeAll
    static void watch() {
        BlockHound.install(builder -> builder.blockingMethodCallback(
                method -> BLOCKED.add(new AssertionError(method + " on " + Thread.currentThread()))));
    }

    @BeforeEach
    void openWithHooksThatBlock() {
        items = new Items() {
            @Override
            public void reset(Item item) {
                block();
            }

            @Override
            public void destroy(Item item) {
                block();
                super.destroy(item);
            }
        };
        open(builder -> builder.min(0).max(4).maxWaiters(24).preparation(item -> block()));
        BLOCKED.clear();
    }

    private static boolean block() {
        LockSupport.parkNanos(1);
        return true;
    }

    @Test
    void theWatchCatchesAResetOnAnEventLoop() {
        var lease = pool.lease();

        Mono.fromRunnable(lease::release).subscribeOn(Schedulers.parallel()).block();

        assertThat(BLOCKED).anyMatch(blocked -> blocked.getMessage().contains("park"));
    }

    @Test
    void noWayToBeginOrEndACallBlocksAnEventLoop() {
        var endings = Flux.range(0, 2_000)
                .flatMap(number -> call(number).subscribeOn(Schedulers.parallel()), 32)
                .distinct()
                .collectList()
                .block();

        assertThat(endings).contains("value", "error", "cancelled");
        assertThat(BLOCKED).isEmpty();
    }

    private Mono<String> call(int number) {
        Mono<String> work = switch (number % 3) {
            case 0 -> Mono.just("value");
            case 1 -> Mono.error(new IOException());
            default -> Mono.never();
        };
        Mono<String> call = withItem(pool, item -> work.publishOn(Schedulers.parallel()))
                .onErrorReturn(IOException.class, "error")
                .onErrorReturn(PoolException.class, "refused");
        return number % 3 == 2 ? call.timeout(Duration.ofMillis(1), Mono.just("cancelled")) : call;
    }
}
