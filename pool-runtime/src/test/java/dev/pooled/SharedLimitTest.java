package dev.pooled;

import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.resultOf;
import static dev.pooled.Eventually.until;
import static dev.pooled.PoolOptions.NO_LIMIT;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.SharedLimit.Terms;
import dev.pooled.arbiter.Member;
import dev.pooled.engine.Hands;
import dev.pooled.support.Hosting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Several pools under one limit. */
class SharedLimitTest extends PoolFixture {
    private static final Duration NEXT_LOOK = ofMillis(26);

    private final List<Pool<CountedItem>> pools = new ArrayList<>();
    private SharedLimit limit;
    private int size;

    private void limitTo(int places) {
        size = places;
        limit = new LocalLimit(places, clock::nanoTime);
    }

    private Pool<CountedItem> join(PoolBuilder<CountedItem> builder) {
        pools.add(builder.limit(limit).listener(events).build());
        return pools.get(pools.size() - 1);
    }

    private Holding hold(Pool<CountedItem> from) {
        Hands.handOn(from);
        return endCheck.endLater(new Holding(from.lease()));
    }

    private Attempt enqueue(Pool<CountedItem> at, Caller caller, Duration timeout) {
        int before = at.stats().queued();
        Attempt attempt = endCheck.endLater(caller.start(at, timeout));
        eventually(() -> assertThat(at.stats().queued()).isEqualTo(before + 1));
        return attempt;
    }

    @AfterEach
    void theLimitHeld() {
        factory.recover();
        var closed = pools.stream().map(Pool::closeAsync).toList();
        endCheck.endCallers();
        closed.forEach(Eventually::resultOf);
        assertThat(factory.mostExisting()).isLessThanOrEqualTo(size);
    }

    @Test
    void aLimitNeedsAPlace() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SharedLimit.of(0))
                .withMessageContaining("at least one place");
    }

    @EachCaller
    void anotherPoolGivesUpAnIdleItemEvenWithinItsMin(Caller caller) {
        limitTo(2);
        Pool<CountedItem> idle = join(plain().min(2));

        endCheck.endLater(caller.start(join(plain()), null)).granted();

        assertThat(idle.stats().allocated()).isEqualTo(1);
        events.awaitDestroyed(DestroyReason.EVICTED);
    }

    @Test
    void oneBusyPoolCanUseTheWholeLimit() {
        limitTo(4);
        Pool<CountedItem> idle = join(plain().min(3));
        Pool<CountedItem> busy = join(plain());

        IntStream.range(0, 4).forEach(place -> hold(busy));

        assertThat(idle.stats().allocated()).isZero();
        assertThat(busy.tryLease()).isEmpty();
    }

    @Test
    void minimumsThatAddUpToMoreThanTheLimitStartAndThenRest() {
        limitTo(5);
        Pool<CountedItem> first = join(plain().min(4));
        Pool<CountedItem> second = join(plain().min(4));

        clock.pass(ofSeconds(10), ofMillis(50));

        assertThat(List.of(first.stats().allocated(), second.stats().allocated()))
                .containsExactly(4, 1);
        assertThat(factory.created()).isEqualTo(5);
        resultOf(second.clearAsync()
                .thenRun(() -> assertThat(second.stats().allocated()).isEqualTo(1)));
    }

    @Test
    void aClosedPoolsPlacesGoToAnotherOnceItsItemsAreDestroyed() {
        limitTo(2);
        Pool<CountedItem> first = join(plain().min(2));
        Pool<CountedItem> second = join(plain().min(2));
        Gate destroy = factory.blockEvery(Hook.DESTROY);

        var unused = first.closeAsync();
        destroy.awaitArrivals(2);
        clock.advance(NEXT_LOOK);
        assertThat(factory.calls(Hook.CREATE)).isEqualTo(2);
        destroy.open();

        eventually(() -> assertThat(second.stats().available()).isEqualTo(2));
    }

    @EachCaller
    void aBusyPoolYieldsOnReleaseUntilTheOtherHasHalf(Caller caller) {
        limitTo(4);
        Pool<CountedItem> first = join(plain().fair(true));
        Pool<CountedItem> second = join(plain());
        List<Holding> all = Stream.generate(() -> hold(first)).limit(4).toList();
        List<Attempt> ofFirst =
                Stream.generate(() -> enqueue(first, caller, null)).limit(4).toList();
        List<Attempt> ofSecond =
                Stream.generate(() -> enqueue(second, caller, null)).limit(4).toList();

        for (Holding holder : all) {
            clock.advance(NEXT_LOOK);
            int before = first.stats().queued() + second.stats().queued();
            holder.release();
            eventually(() ->
                    assertThat(first.stats().queued() + second.stats().queued()).isEqualTo(before - 1));
        }

        Stream.of(ofFirst, ofSecond).forEach(callers -> callers.subList(0, 2).forEach(Attempt::granted));
        assertThat(factory.destroyed()).isEqualTo(2);
    }

    @EachCaller
    void aTimeoutSaysThatTheLimitIsFull(Caller caller) {
        limitTo(1);
        hold(join(plain()));
        Attempt other = enqueue(join(plain()), caller, ofSeconds(1));

        clock.advance(ofSeconds(1));

        assertThat(other.failure())
                .hasMessageContaining("the shared limit of 1 has no place free, and this pool holds 0");
    }

    @Test
    void aDeadBackendsHungCreatesLeaveAQuarterOfTheLimit() {
        limitTo(4);
        Pool<CountedItem> dead = join(plain().leaseTimeout(NO_LIMIT));
        Gate hung = factory.blockEvery(Hook.CREATE);
        IntStream.range(0, 8).forEach(caller -> enqueue(dead, Caller.ASYNC, null));
        hung.awaitArrivals(3);
        clock.pass(ofMinutes(1), ofSeconds(1));
        factory.always(Hook.CREATE, Action.NOTHING);

        Pool<CountedItem> alive = join(plain());
        hold(alive);

        assertThat(hung.arrivals()).isEqualTo(3);
    }

    @Test
    void tryLeaseAndMaxWaitersDoNotWaitForAnotherPoolsHolders() {
        limitTo(2);
        Pool<CountedItem> first = join(plain());
        hold(first);
        hold(first);
        Pool<CountedItem> second = join(plain().maxWaiters(0));

        assertThat(second.tryLease()).isEmpty();
        assertThatThrownBy(second::lease).isInstanceOf(TooManyWaitersException.class);
    }

    @Test
    void aKeyedPoolWithIdleItemsOfItsOwnTakesNoneFromAnotherPool() {
        limitTo(3);
        Pool<CountedItem> other = join(plain().min(1));
        try (var keyed = KeyedPool.builder(new OneKey.Factory(factory))
                .environment(environment)
                .limit(limit)
                .build()) {
            Stream.of("a", "b", "c").forEach(key -> keyed.run(key, CountedItem::use));

            eventually(() -> assertThat(keyed.keys()).containsExactlyInAnyOrder("b", "c"));
            assertThat(other.stats().totalDestroyed()).isZero();
        }
    }

    @Test
    void leasesOfExistingItemsNeverReachTheLimit() {
        limitTo(3);
        AtomicInteger updates = new AtomicInteger();
        SharedLimit real = limit;
        limit = member -> {
            SharedLimit.Account account = real.open(member);
            return (held, wanted, wished) -> {
                updates.incrementAndGet();
                return account.update(held, wanted, wished);
            };
        };
        Pool<CountedItem> checking = join(checked().min(2));
        clock.advance(ofSeconds(1));
        int before = updates.get();

        IntStream.range(0, 100).forEach(lease -> checking.run(CountedItem::use));
        clock.pass(ofSeconds(5), ofSeconds(1));

        assertThat(updates).hasValue(before);
    }

    /** Answers as the test says, like a limit in another process. */
    private static final class Remote implements SharedLimit {
        volatile Terms terms = new Terms(9, 0, 0, true, null);
        volatile Member member;

        @Override
        public Account open(Member joining) {
            member = joining;
            return (held, wanted, wished) -> terms;
        }

        void answer(Terms answer) {
            until("a member", () -> member != null);
            terms = answer;
            member.termsChanged();
        }
    }

    @Test
    void aLimitThatCannotAnswerStopsAStartThatFailsFast() {
        Remote remote = new Remote();
        remote.terms = new Terms(9, 0, 0, false, refused);
        limit = remote;

        assertThatThrownBy(() -> join(plain()))
                .hasMessageContaining("the shared limit cannot be used")
                .hasCause(refused);
        assertThatThrownBy(KeyedPool.builder(new OneKey.Factory(factory))
                        .environment(environment)
                        .limit(limit)::build)
                .hasCause(refused);
        assertThatThrownBy(() -> join(plain().failFast(false)).lease(Duration.ZERO))
                .hasMessageContaining("the shared limit of 9 has not answered")
                .hasCause(refused);
    }

    @EachCaller
    void aLeaseThatNeedsAClosedLimitFailsAtOnce(Caller caller) {
        Remote remote = new Remote();
        limit = remote;
        Pool<CountedItem> member = join(plain().failFast(false));
        Attempt waiting = enqueue(member, caller, null);
        PoolClosedException closed = new PoolClosedException("the limit is closed");

        remote.answer(new Terms(9, 0, 0, false, closed));

        assertThat(waiting.failure()).hasCause(closed);
        assertThat(caller.start(member, null).failure()).hasCause(closed);
    }

    @Test
    void aStartAndATryLeaseWaitForAPendingAnswer() {
        Remote remote = new Remote();
        limit = remote;
        size = 1;
        var started = inThread(() -> join(plain().min(1)));
        remote.answer(new Terms(9, 1, 1, false, null));
        resultOf(started);
        Pool<CountedItem> member = pools.get(0);
        hold(member);

        remote.answer(new Terms(9, 1, 1, true, null));
        var refusedLater = inThread(() -> assertThat(member.tryLease()).isEmpty());
        eventually(() -> assertThat(member.stats().queued()).isEqualTo(1));
        remote.answer(new Terms(9, 1, 1, false, null));
        clock.pass(NEXT_LOOK, ofMillis(5));

        resultOf(refusedLater);
    }

    @Test
    void aLastItemThatHasExpiredDoesNotWaitForItsOwnPlace() {
        limitTo(1);
        Pool<CountedItem> idle = join(plain().maxLifetime(ofMinutes(1)));
        Hosting.keepLastItem(idle);
        hold(idle).release();
        clock.pass(ofMinutes(2), ofSeconds(1));

        Attempt other = endCheck.endLater(Caller.ASYNC.start(join(plain()), null));
        clock.pass(ofSeconds(1), NEXT_LOOK);

        other.granted();
    }

    @Test
    void whereTheLimitHasRoomALastItemOutlivesTheMakingOfTheNext() {
        limitTo(2);
        Pool<CountedItem> only = join(plain().maxUses(1));
        Hosting.keepLastItem(only);
        Holding holder = hold(only);
        Gate next = factory.blockNext(Hook.CREATE);

        holder.release();
        next.awaitArrivals(1);
        clock.awaitRound();
        assertThat(factory.aliveIds()).containsExactly(1);

        next.open();
        awaitAlive(2);
    }

    @Test
    void aPlaceThatIsYetToBeFilledCountsAsACreationUnderWay() {
        limitTo(1);
        Queue<Boolean> whileItWantsMore = new ConcurrentLinkedQueue<>();
        SharedLimit onePlace = member -> (held, wanted, wished) -> {
            if (held > 0 && wanted + wished > 0) {
                whileItWantsMore.add(member.isCreating());
            }
            return new SharedLimit.Terms(20, 1, 1, false, null);
        };
        Gate create = factory.blockNext(Hook.CREATE);

        start(plain().min(3).failFast(false).limit(onePlace));
        create.awaitArrivals(1);

        assertThat(whileItWantsMore).containsOnly(true);
        pool.closeWithin(Duration.ZERO);
    }
}
