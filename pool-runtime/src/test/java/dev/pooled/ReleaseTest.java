package dev.pooled;

import static dev.pooled.Action.throwing;
import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.resultOf;
import static dev.pooled.PoolOptions.NO_LIMIT;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A lease ends once, and ending it runs nothing but {@code reset}. */
class ReleaseTest extends ContractFixture {
    @Test
    void releaseResetsTheItemOnTheReleasingThreadAndRunsNoOtherHook() {
        start(checked().max(1));
        Holding holder = hold();

        String releaser = resultOf(inThread(holder::release).thenApply(done -> factory.lastThreadName(Hook.RESET)));

        assertThat(releaser).doesNotStartWith("pooled-");
        assertThat(Hook.values()).extracting(factory::calls).containsExactly(1, 1, 0, 1, 0);
        assertThat(pool.stats().available()).isOne();
    }

    @EachCaller
    void anItemIsNotLentOrDestroyedDuringItsResetWhichHasNoTimeout(Caller caller) {
        start(plain().max(1).leaseTimeout(NO_LIMIT));
        Holding holder = hold();
        Gate reset = factory.blockNext(Hook.RESET);
        var releasing = inThread(holder::release);
        reset.awaitArrivals(1);
        Attempt waiter = enqueue(caller);

        holder.invalidate();
        clock.advance(ofHours(1));
        assertStillWaiting(waiter);
        assertThatIllegalStateException().isThrownBy(holder.lease::get);

        reset.open();
        resultOf(releasing);
        assertThat(waiter.granted().id()).isOne();
        assertThat(reset.interrupts()).isZero();
    }

    @Test
    void aResetThatThrowsIsLoggedAndCostsOnlyItsItem() {
        start(plain().max(1));
        factory.next(Hook.RESET, throwing(new OutOfMemoryError("no room to reset")));

        hold().release();

        assertThat(hold().id()).isEqualTo(2);
        eventually(() -> assertThat(log.text()).contains(id, "no room to reset"));
    }

    @Test
    void aResetThatIsInterruptedLeavesTheCallersFlagSet() {
        start(plain().max(1));
        factory.next(Hook.RESET, throwing(new InterruptedException()));

        hold().release();

        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void givingBackABrokenItemNeitherBlocksNorThrowsNorResets() {
        start(plain().min(1).max(2));
        Holding holder = hold();
        factory.always(Hook.CREATE, throwing(refused));
        Gate destroy = factory.blockNext(Hook.DESTROY);

        holder.invalidate();
        holder.lease.close();

        destroy.awaitArrivals(1);
        assertThat(factory.calls(Hook.RESET)).isZero();
        assertThat(pool.stats().allocated()).isZero();
    }

    @Test
    void anEndedLeaseHasNoPowerOverTheNextHolder() {
        start(plain().max(1));
        Holding stale = hold();
        stale.release();
        Holding current = hold();

        stale.lease.release();
        stale.lease.close();
        stale.lease.invalidate();

        assertThatIllegalStateException().isThrownBy(stale.lease::get).withMessageContaining(id);
        assertThat(current.lease.get().id).isOne();
        assertThat(pool.tryLease()).isEmpty();
        assertThat(factory.calls(Hook.RESET)).isOne();
    }

    @Test
    void anInvalidatedLeaseHasNoPowerOverTheReplacement() {
        start(plain().max(1));
        Holding stale = hold();
        stale.invalidate();
        Holding current = hold();

        stale.lease.invalidate();
        stale.lease.release();

        assertThatIllegalStateException().isThrownBy(stale.lease::get);
        assertThat(current.lease.get().id).isEqualTo(2);
        assertThat(pool.tryLease()).isEmpty();
    }

    @Test
    void itemsThatAreEqualAndChangeTheirHashStayApart() {
        try (Pool<List<Integer>> lists =
                Pool.<List<Integer>>builder(ArrayList::new).min(3).max(3).build()) {
            for (int round = 0; round < 3; round++) {
                List<Lease<List<Integer>>> all =
                        Stream.generate(lists::lease).limit(3).toList();
                all.forEach(lease -> lease.get().add(7));
                assertThat(all).extracting(lease -> lease.get().size()).containsOnly(round + 1);
                all.forEach(Lease::release);
            }
            lists.clear();
            assertThat(lists.stats()).returns(3L, PoolStats::totalDestroyed).returns(3, PoolStats::available);
        }
    }

    @Test
    void aHoldersPlainWritesAreSeenByTheNextHolder() {
        try (Pool<int[]> counters = Pool.builder(() -> new int[1]).max(1).build()) {
            Runnable count = () -> IntStream.range(0, 50_000).forEach(i -> counters.run(counter -> counter[0]++));

            List.of(inThread(count), inThread(count), inThread(count)).forEach(Eventually::resultOf);

            counters.run(counter -> assertThat(counter).containsExactly(150_000));
        }
    }

    @Test
    void byDefaultDestroyClosesAnAutoCloseable() {
        AtomicInteger closes = new AtomicInteger();

        resultOf(Pool.<AutoCloseable>builder(() -> new StringReader("") {
                    @Override
                    public void close() {
                        closes.incrementAndGet();
                    }
                })
                .min(2)
                .build()
                .closeAsync());

        assertThat(closes).hasValue(2);
    }

    @EachCaller
    void anItemIsRetiredAfterExactlyMaxUsesLeases(Caller caller) {
        start(checked().min(1).max(1).maxUses(3));
        List<Integer> ids = new ArrayList<>();

        for (int i = 0; i < 9; i++) {
            Holding holder = ask(caller).granted();
            ids.add(holder.id());
            holder.release();
        }

        assertThat(ids).containsExactly(1, 1, 1, 2, 2, 2, 3, 3, 3);
        awaitAlive(4);
    }
}
