package dev.pooled;

import static dev.pooled.ChildJvm.codeOf;
import static dev.pooled.Eventually.resultOf;
import static dev.pooled.Eventually.until;
import static dev.pooled.Eventually.untilCollected;
import static dev.pooled.PoolOptions.NO_LIMIT;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A pool's threads are good guests in someone else's JVM. */
class ThreadsTest extends PoolFixture {
    private static final InheritableThreadLocal<String> USER = new InheritableThreadLocal<>();
    private static final List<Hook> WORKER_HOOKS = List.of(Hook.CREATE, Hook.IS_READY, Hook.PREPARE, Hook.DESTROY);

    @Test
    void hooksRunOnNamedDaemonsWithTheBuildersClassLoaderAndNoInheritedState() {
        ClassLoader builders = new ClassLoader() {};
        Set<List<Object>> seen = ConcurrentHashMap.newKeySet();
        factory.bornReady = false;
        for (Hook hook : WORKER_HOOKS) {
            factory.always(hook, () -> {
                Thread thread = Thread.currentThread();
                seen.add(Arrays.asList(thread.isDaemon(), thread.getContextClassLoader(), USER.get()));
            });
        }
        resultOf(inThread(() -> {
            Thread.currentThread().setContextClassLoader(builders);
            USER.set("builder");
            start(checked());
        }));

        USER.set("caller");
        hold().invalidate();
        USER.remove();

        awaitAlive();
        assertThat(seen).containsExactly(Arrays.asList(true, builders, null));
        assertThat(WORKER_HOOKS)
                .allSatisfy(hook -> assertThat(factory.lastThreadName(hook)).startsWith("pooled-" + id + "-"));
    }

    @ParameterizedTest
    @EnumSource(names = {"CREATE", "IS_READY", "PREPARE", "RESET", "DESTROY"})
    void noHookRunsUnderALock(Hook hook) {
        factory.bornReady = false;
        start(checked().max(2).closeTimeout(Duration.ZERO));
        Gate stuck = factory.blockNext(hook);
        var unused = inThread(() -> {
            pool.lease().release();
            pool.lease().invalidate();
        });
        stuck.awaitArrivals(1);

        resize(0, 3);
        assertThat(pool.stats().overdueHooks()).isZero();
        var clearing = pool.clearAsync();
        pool.close();

        until("the clear to end", clearing::isDone);
    }

    @Test
    void anInterruptReachesOnlyTheHookThatOverran() {
        start(checked().min(2).max(2).preparationTimeout(ofMillis(500)));
        Gate overruns = factory.blockNext(Hook.IS_READY);
        Gate inTime = factory.blockNext(Hook.IS_READY);
        Attempt first = enqueue(Caller.ASYNC);
        overruns.awaitArrivals(1);
        clock.advance(ofMillis(300));
        Attempt second = enqueue(Caller.ASYNC);
        inTime.awaitArrivals(1);
        Set<Boolean> laterHooksInterrupted = ConcurrentHashMap.newKeySet();
        for (Hook hook : WORKER_HOOKS) {
            factory.always(hook, () -> laterHooksInterrupted.add(Thread.interrupted()));
        }

        clock.advance(ofMillis(200));
        overruns.awaitInterrupt();
        overruns.open();
        first.granted();
        inTime.open();
        second.granted();

        assertThat(inTime.interrupts()).isZero();
        assertThat(laterHooksInterrupted).containsExactly(false);
    }

    @Test
    void aBurstOfQuickHooksDoesNotStartAThreadForEach() {
        Set<Thread> workers = ConcurrentHashMap.newKeySet();
        factory.always(Hook.DESTROY, () -> workers.add(Thread.currentThread()));
        start(inRealTime().min(2_000).max(2_000));

        resultOf(pool.closeAsync());

        assertThat(workers.size()).isLessThan(200);
    }

    @Test
    void aJvmExitsThoughItsPoolIsOpenAndAHookHangs() throws Exception {
        assertThat(ChildJvm.run(Forgetful.class)).isEqualTo("queued: 1");
    }

    @Test
    void aClosedPoolDoesNotKeepItsApplicationsClassLoaderAlive() throws Exception {
        untilCollected("the class loader", List.of(runInThrowawayLoader()));
    }

    private static WeakReference<ClassLoader> runInThrowawayLoader() throws Exception {
        URL[] code = {
            codeOf(Pool.class).toUri().toURL(), codeOf(Redeployed.class).toUri().toURL()
        };
        Thread thread = Thread.currentThread();
        ClassLoader original = thread.getContextClassLoader();
        try (URLClassLoader loader = new URLClassLoader(code, ClassLoader.getPlatformClassLoader())) {
            thread.setContextClassLoader(loader);
            loader.loadClass(Redeployed.class.getName()).getMethod("serve").invoke(null);
            return new WeakReference<>(loader);
        } finally {
            thread.setContextClassLoader(original);
        }
    }

    /** Leaves {@code main} with upkeep running, a waiter queued and a creation that never ends. */
    public static final class Forgetful {
        private Forgetful() {}

        public static void main(String[] args) {
            Semaphore connections = new Semaphore(1);
            Pool<Object> pool = Pool.builder(() -> {
                        connections.acquireUninterruptibly();
                        return new Object();
                    })
                    .idleTimeout(ofHours(1))
                    .build();
            pool.lease();
            var unused = pool.leaseAsync(NO_LIMIT);
            System.out.print("queued: " + pool.stats().queued());
        }
    }

    /** Uses a pool in every way that might leave something on the calling thread. */
    public static final class Redeployed {
        private Redeployed() {}

        public static void serve() {
            try (Pool<Object> pool = Pool.builder(Object::new)
                    .max(1)
                    .idleTimeout(ofHours(1))
                    .leakThreshold(ofHours(1))
                    .asyncExecutor(Runnable::run)
                    .build()) {
                Lease<Object> lease = pool.lease();
                var first = pool.leaseAsync().thenAccept(Lease::release);
                var second = pool.callAsync(CompletableFuture::completedFuture);
                lease.release();
                CompletableFuture.allOf(first, second).join();
                pool.lease().release();
            }
        }
    }
}
