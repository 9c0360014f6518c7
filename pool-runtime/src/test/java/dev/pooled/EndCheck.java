package dev.pooled;

import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.resultOf;
import static dev.pooled.Eventually.until;
import static dev.pooled.PoolOptions.NO_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * After every test, by the factory's own account: no item was shared, no more than {@code max} existed, no capacity
 * was lost, and closing destroys everything once and ends every thread.
 */
final class EndCheck implements AfterEachCallback {
    private static final int MOST_LEASES_TRIED = 200;

    private final TestThreads threads;
    private final CapturedLog log;
    private final CountingFactory factory;
    private final FakeClock clock;
    private final Queue<Attempt> attempts = new ConcurrentLinkedQueue<>();
    private final List<Holding> holdings = new ArrayList<>();
    private Pool<CountedItem> pool;
    private int highestMax;

    EndCheck(CountingFactory factory, FakeClock clock, TestThreads threads, CapturedLog log) {
        this.threads = threads;
        this.log = log;
        this.factory = factory;
        this.clock = clock;
    }

    /** Called at the start, and again after each resize. */
    void watch(Pool<CountedItem> watched) {
        pool = watched;
        highestMax = Math.max(highestMax, watched.options().max());
    }

    /** For a test that closed several pools on the one factory, whose totals then match none of them. */
    void forgetPool() {
        pool = null;
    }

    Attempt endLater(Attempt attempt) {
        attempts.add(attempt);
        return attempt;
    }

    Holding endLater(Holding holding) {
        holdings.add(holding);
        return holding;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        factory.recover();
        try {
            if (context.getExecutionException().isEmpty()) {
                verify();
            }
        } finally {
            if (pool != null) {
                var unused = pool.closeAsync();
            }
        }
    }

    boolean callersRest() {
        return attempts.stream().allMatch(attempt -> attempt.rests().getAsBoolean());
    }

    void endCallers() {
        attempts.forEach(Attempt::abandon);
        holdings.forEach(Holding::release);
    }

    void verify() {
        endCallers();
        if (pool != null) {
            if (!pool.isClosed()) {
                verifyFullCapacity();
            }
            resultOf(pool.closeAsync());
            assertThat(factory.aliveIds()).as("items left after close").isEmpty();
            assertThat(factory.mostExisting()).as("most items at once").isLessThanOrEqualTo(highestMax);
            assertThat(pool.stats())
                    .returns(0, PoolStats::allocated)
                    .returns(0, PoolStats::queued)
                    .returns(0, PoolStats::overdueHooks)
                    .returns((long) factory.created(), PoolStats::totalCreated)
                    .returns((long) factory.destroyed(), PoolStats::totalDestroyed);
        }
        threads.awaitEnd();
        // The engine survives its own faults as it does the JVM's, which must not hide them.
        assertThat(log.text()).doesNotContain("cut an operation short", "task failed", "timer failed");
        assertThat(factory.destroyed()).as("items destroyed").isEqualTo(factory.created());
        assertThat(factory.violations()).isEmpty();
    }

    private void verifyFullCapacity() {
        eventually(() -> assertThat(pool.stats()).returns(0, PoolStats::queued).returns(0, PoolStats::leased));
        List<Holding> all = new ArrayList<>();
        while (all.size() < Math.min(pool.options().max(), MOST_LEASES_TRIED)) {
            all.add(leaseAfterRecovery());
        }
        all.forEach(Holding::release);
    }

    private Holding leaseAfterRecovery() {
        AtomicReference<Attempt> latest = new AtomicReference<>(Caller.ASYNC.start(pool, NO_LIMIT));
        until("the pool to have its full capacity", () -> {
            Attempt attempt = latest.get();
            // Most come far sooner than the next poll, and there are a hundred for each test.
            CountDownLatch ended = new CountDownLatch(1);
            var unused = attempt.outcome().whenComplete((holding, failure) -> ended.countDown());
            boolean done = ended.await(1, TimeUnit.MILLISECONDS);
            if (done && !attempt.outcome().isCompletedExceptionally()) {
                return true;
            }
            if (pool.stats().creationFailure().isPresent()) {
                clock.advance(PoolFixture.LONGEST_BACK_OFF);
            }
            if (pool instanceof OverKeys) {
                // A key that waits for a place learns of another's idle item only as time passes.
                clock.advance(Duration.ofMillis(1));
            }
            if (done) {
                // A hook from before the recovery may fail one last time.
                assertThat(attempt.failure())
                        .isInstanceOfAny(
                                ItemCreationException.class,
                                ItemPreparationException.class,
                                TooManyWaitersException.class);
                latest.set(Caller.ASYNC.start(pool, NO_LIMIT));
            }
            return false;
        });
        return latest.get().granted();
    }
}
