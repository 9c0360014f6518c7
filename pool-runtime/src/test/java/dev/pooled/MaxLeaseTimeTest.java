package dev.pooled;

import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.resultOf;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.pooled.support.ClientLease;
import java.lang.ref.Reference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A lease that is held too long is taken back, and nothing that its holder does afterwards reaches another. */
class MaxLeaseTimeTest extends ContractFixture {
    private static final Duration MOST = ofSeconds(8);

    private PoolBuilder<CountedItem> limited() {
        return plain().max(1)
                .maxLeaseTime(MOST)
                .leaseTimeout(PoolOptions.NO_LIMIT)
                .creationTimeout(PoolOptions.NO_LIMIT)
                .listener(events);
    }

    private Lease<CountedItem> leak() {
        Lease<CountedItem> leaked = pool.lease();
        leaked.get().use();
        // This waits for the pool's lock, so the clock does not move before the sweeps are planned.
        assertThat(pool.stats().leased()).isOne();
        return leaked;
    }

    private void passTheLimit() {
        clock.pass(MOST.plusSeconds(2), ofSeconds(1));
    }

    @Test
    void byDefaultNothingIsTakenBack() {
        start(plain().leakThreshold(MOST));
        Holding holder = hold();

        clock.pass(ofDays(10), ofDays(1));

        assertThat(holder.lease.get().destroyed).isFalse();
    }

    @EachCaller
    void aWaiterGetsANewItemAndALateReleaseLeavesItAlone(Caller caller) {
        start(limited());
        Lease<CountedItem> leaked = leak();
        Attempt waiter = enqueue(caller);

        clock.pass(MOST.minusSeconds(1), ofSeconds(1));
        assertThat(leaked.get().id).isOne();
        clock.pass(ofSeconds(3), ofSeconds(1));

        Holding next = waiter.granted();
        assertThat(next.id()).isEqualTo(2);
        events.awaitDestroyed(DestroyReason.MAX_LEASE_TIME);
        assertThatIllegalStateException().isThrownBy(leaked::get).withMessageContaining("maxLeaseTime (8000 ms)");
        leaked.release();
        leaked.invalidate();
        assertThat(next.lease.get().destroyed).isFalse();
        assertThat(factory.calls(Hook.RESET)).isZero();
        awaitStat(PoolStats::suspectedLeaks, 1L);
        assertThat(pool.stats().leased()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"lease", "tryLease", "leaseAsync", "callAsync"})
    void aLeaseOfAnIdleItemIsTakenBackHoweverItWasTaken(String how) {
        start(limited().min(1));

        Object kept = switch (how) {
            case "lease" -> pool.lease();
            case "tryLease" -> pool.tryLease();
            case "leaseAsync" -> pool.leaseAsync();
            default -> pool.callAsync(item -> new CompletableFuture<>());
        };
        try {
            passTheLimit();

            events.awaitDestroyed(DestroyReason.MAX_LEASE_TIME);
        } finally {
            Reference.reachabilityFence(kept);
        }
    }

    @Test
    void aStageThatEndsAfterItsLeaseWasTakenBackStillGivesItsResult() {
        start(limited());
        CompletableFuture<String> stage = new CompletableFuture<>();
        CompletableFuture<String> result = pool.callAsync(item -> stage);
        awaitStat(PoolStats::totalLeases, 1L);
        passTheLimit();
        Holding next = hold();

        stage.complete("late");

        assertThat(resultOf(result)).isEqualTo("late");
        assertThat(next.lease.get().id).isEqualTo(2);
    }

    @Test
    void manyShortLeasesDoNotAddUp() {
        start(limited());

        for (int i = 0; i < 5; i++) {
            Holding holder = hold();
            clock.pass(MOST.minusSeconds(1), ofSeconds(1));
            assertThat(holder.lease.get().id).isOne();
            holder.release();
        }
    }

    @Test
    void theLogSaysWhoHeldItAndWithALeakThresholdWhereItWasTaken() {
        start(limited().leakThreshold(MOST.dividedBy(2)));
        leak();

        clock.pass(MOST.plusSeconds(2), ofSeconds(2));

        eventually(() -> assertThat(log.text())
                .containsSubsequence(
                        id + ": maxLeaseTime has taken back a lease after ",
                        "held by \"" + Thread.currentThread().getName() + '"',
                        "The lease was taken here",
                        "MaxLeaseTimeTest.leak"));
        awaitStat(PoolStats::suspectedLeaks, 1L);
    }

    @Test
    void aClientThatIsInvalidatedAfterItWasTakenBackIsBlamedOnlyOnceItIsClosed() {
        start(limited());
        ClientLease<CountedItem> client = ClientLease.of(leak());
        passTheLimit();
        events.awaitDestroyed(DestroyReason.MAX_LEASE_TIME);

        client.invalidate();
        assertThat(log.text()).doesNotContain("invalidate came after");

        client.close();
        client.invalidate();
        eventually(() -> assertThat(log.text()).contains("invalidate came after"));
    }

    @Test
    void aListenerHearsOfTheEndOnce() {
        List<Duration> ended = new CopyOnWriteArrayList<>();
        start(limited().listener(new PoolListener() {
            @Override
            public void leaseEnded(String poolId, Duration held) {
                ended.add(held);
            }
        }));
        Lease<CountedItem> leaked = leak();

        passTheLimit();
        leaked.release();

        eventually(() -> assertThat(ended).hasSize(1).allMatch(held -> held.compareTo(MOST) >= 0));
    }

    @Test
    void aLeakDoesNotKeepAClearedOrClosedPoolWaiting() {
        start(limited());
        leak();
        pool.clear();
        CompletableFuture<Void> oldOnesGone = pool.whenOldItemsGone();
        passTheLimit();
        resultOf(oldOnesGone);

        leak();
        CompletableFuture<Void> closed = pool.closeAsync();
        passTheLimit();

        resultOf(closed);
    }

    @Test
    void aLeakThatOutlastsTheWaitOfACloseIsStillTakenBack() {
        start(limited());
        leak();
        pool.closeWithin(Duration.ZERO);

        passTheLimit();

        events.awaitDestroyed(DestroyReason.MAX_LEASE_TIME);
    }

    @Test
    void aThreadThatIsHeldUpOnItsWayToALeaseNeverGetsTheNextHoldersItem() {
        Gate told = factory.gate();
        start(limited().min(1).listener(new PoolListener() {
            @Override
            public void leaseGranted(String poolId, Duration waited) {
                try {
                    told.run();
                } catch (Exception failure) {
                    throw new AssertionError(failure);
                }
            }
        }));
        Attempt slow = ask(Caller.BLOCKING);
        told.awaitArrivals(1);

        passTheLimit();
        told.open();

        assertThat(slow.granted().id()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theItemIsAbortedAndThenDestroyedEvenIfThatFailsOrHangs(boolean hangs) {
        fromHereOnlyWithoutKeys();
        Action aborting = hangs ? factory.gate() : Action.REFUSE;
        List<String> calls = new CopyOnWriteArrayList<>();
        start(Pool.builder(new ItemFactory<CountedItem>() {
                    @Override
                    public CountedItem create() throws Exception {
                        return factory.create();
                    }

                    @Override
                    public void abort(CountedItem item) throws Exception {
                        calls.add("abort " + item.id);
                        aborting.run();
                    }

                    @Override
                    public void destroy(CountedItem item) throws Exception {
                        calls.add("destroy " + item.id);
                        factory.destroy(item);
                    }
                })
                .environment(environment)
                .max(1)
                .maxLeaseTime(MOST));
        leak();

        passTheLimit();

        eventually(() -> assertThat(calls).containsExactly("abort 1", "destroy 1"));
        assertThat(log.text().contains("abort failed")).isNotEqualTo(hangs);
    }
}
