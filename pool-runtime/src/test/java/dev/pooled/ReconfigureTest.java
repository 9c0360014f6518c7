package dev.pooled;

import static dev.pooled.Eventually.eventually;
import static dev.pooled.Eventually.resultOf;
import static dev.pooled.Eventually.until;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each option that can change takes effect in a running pool, and on what is in it already. */
class ReconfigureTest extends ContractFixture {
    private void set(String option, String value) {
        pool.reconfigure(Map.of(option, value));
        endCheck.watch(pool);
    }

    /** So that moving the clock far does not time out a hook that is slow to get a thread. */
    private PoolBuilder<CountedItem> patient(PoolBuilder<CountedItem> builder) {
        return builder.creationTimeout(PoolOptions.NO_LIMIT)
                .preparationTimeout(PoolOptions.NO_LIMIT)
                .listener(events);
    }

    @EachCaller
    void aLargerSizeServesWaitersAndALargerMinFills(Caller caller) {
        start(plain().max(1));
        hold();
        Attempt waiter = enqueue(caller);

        set(hookKind.isKeyed() ? "max-per-key" : "max", "4");
        assertThat(waiter.granted().id()).isEqualTo(2);
        set("min", "3");

        awaitStat(PoolStats::available, 1);
    }

    @EachCaller
    void aNewLeaseTimeoutAppliesToThoseWhoComeLater(Caller caller) {
        start(plain().max(1));
        hold();
        Attempt earlier = enqueue(caller);

        set("lease-timeout", "2s");
        Attempt later = enqueue(caller);
        clock.advance(ofSeconds(2));

        assertThat(later.failure()).isInstanceOf(LeaseTimeoutException.class);
        assertStillWaiting(earlier);
    }

    @EachCaller
    void aLowerMaxWaitersTurnsAwayOnlyNewcomers(Caller caller) {
        start(plain().max(1));
        hold();
        Attempt first = enqueue(caller);
        Attempt second = enqueue(caller);

        set("maxWaiters", "1");

        assertThat(ask(caller).failure())
                .isInstanceOf(TooManyWaitersException.class)
                .hasMessageContaining("maxWaiters (1)");
        assertStillWaiting(first, second);
    }

    @Test
    void aLowerMaxWaitersSparesThoseWhoWaitForAnotherKeysPlace() {
        try (KeyedPool<String, Object> keyed = KeyedPool.<String, Object>builder(key -> new Object())
                .max(1)
                .environment(environment)
                .build()) {
            Lease<Object> held = keyed.lease("a");
            var waiters = List.of(keyed.leaseAsync("b"), keyed.leaseAsync("b"));

            keyed.reconfigure(Map.of("maxWaiters", "1"));

            var newcomer = keyed.leaseAsync("b");
            int queued = keyed.stats("b").queued();
            // Before the assertions, since the close would wait for the holder on a clock that stands still.
            waiters.forEach(waiter -> waiter.cancel(false));
            held.release();
            assertThat(newcomer).isCompletedExceptionally();
            assertThat(queued).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @CsvSource({"CREATE, creation-timeout", "IS_READY, preparation-timeout"})
    void aNewTimeoutBoundsTheNextHook(Hook hook, String option) {
        start(checked().max(1));
        set(option, "2s");
        Gate hanging = factory.blockNext(hook);
        enqueue(Caller.ASYNC);
        hanging.awaitArrivals(1);

        clock.advance(ofSeconds(2));

        awaitStat(PoolStats::overdueHooks, 1);
    }

    @Test
    void aNewCloseTimeoutBoundsTheClose() {
        start(plain().closeTimeout(PoolOptions.NO_LIMIT));
        hold();
        set("close-timeout", "0s");

        resultOf(inThread(pool::close));

        assertThatThrownBy(() -> set("min", "1")).isInstanceOf(PoolClosedException.class);
    }

    @Test
    void idleTimeCountsFromWhenThereIsAnIdleTimeout() {
        start(patient(plain()));
        hold().release();
        clock.advance(ofHours(1));

        set("idle-timeout", "8s");
        clock.pass(ofSeconds(7), ofSeconds(1));
        Holding again = hold();
        assertThat(again.id()).isOne();
        again.release();
        clock.pass(ofSeconds(7), ofSeconds(1));
        assertThat(pool.stats().available()).isOne();
        clock.pass(ofSeconds(2), ofSeconds(1));

        events.awaitDestroyed(DestroyReason.IDLE_TIMEOUT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"idle-timeout", "max-lifetime"})
    void aLimitThatIsTurnedOffRetiresNothingAndMinIsKept(String option) {
        start(patient(plain().min(1).configure(Map.of(option, "1m"), "")));
        clock.pass(ofSeconds(30), ofSeconds(10));

        set(option, "none");
        clock.pass(ofDays(2), ofDays(1));

        Holding holder = hold();
        assertThat(holder.id()).isOne();
        holder.invalidate();
        awaitAlive(2);
    }

    @Test
    void aNewLifetimeCountsFromEachItemsBirth() {
        start(patient(plain()));
        Holding old = hold();
        clock.advance(ofHours(1));
        Holding young = hold();
        young.release();
        old.release();

        set("max-lifetime", "30m");

        assertThat(hold().id()).isEqualTo(young.id());
        clock.advance(ofMinutes(1));
        events.awaitDestroyed(DestroyReason.MAX_LIFETIME);
    }

    @Test
    void aNewMaxUsesCountsEarlierLeases() {
        start(patient(plain()));
        hold().release();

        set("max-uses", "2");
        hold().release();

        events.awaitDestroyed(DestroyReason.MAX_USES);
    }

    @EachCaller
    void anIdleItemThatIsPastALowerMaxUsesIsNotLent(Caller caller) {
        start(patient(plain().maxUses(3)));
        set("max-uses", "none");
        for (int use = 0; use < 5; use++) {
            hold().release();
        }

        set("max-uses", "5");

        assertThat(ask(caller).granted().id()).isEqualTo(2);
        events.awaitDestroyed(DestroyReason.MAX_USES);
    }

    @Test
    void keepAliveBeginsToCheckIdleItems() {
        start(patient(checked().min(1)));
        int checks = factory.calls(Hook.IS_READY);

        set("keep-alive", "8s");
        clock.pass(ofSeconds(10), ofSeconds(1));

        until("a check", () -> factory.calls(Hook.IS_READY) > checks);
    }

    @Test
    void aLeakThresholdTracesLeasesOnlyWhileItIsSet() {
        start(plain().max(1));
        hold().release();

        set("leak-threshold", "8s");
        Holding traced = hold();
        clock.pass(ofSeconds(10), ofSeconds(1));
        eventually(() -> assertThat(log.text()).contains("possible leak", "ReconfigureTest"));
        traced.release();
        set("leak-threshold", "none");
        hold();

        assertThat(pool.leases().get(0).takenAt()).isEmpty();
    }

    @Test
    void maxLeaseTimeTakesBackALeakFromBeforeItWasSet() {
        start(patient(plain().min(1)));
        Lease<CountedItem> leaked = pool.lease();

        set("max-lease-time", "8s");
        clock.pass(ofSeconds(10), ofSeconds(1));

        events.awaitDestroyed(DestroyReason.MAX_LEASE_TIME);
        assertThatThrownBy(leaked::get).hasMessageContaining("maxLeaseTime");
    }

    @Test
    void maxLeaseTimeCountsFromTheStartOfALeaseWhereThatIsKnown() {
        start(patient(plain()));
        // One that had to wait has read the clock.
        Lease<CountedItem> leaked = pool.lease();
        clock.jump(ofHours(1));

        set("max-lease-time", "8m");
        clock.pass(ofMinutes(2), ofMinutes(1));

        assertThatThrownBy(leaked::get).hasMessageContaining("maxLeaseTime");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lease-timeout", "leaseTimeout", "LEASE_TIMEOUT", " Lease Timeout ", "leasetimeout"})
    void namesAndValuesAreReadAsPeopleTypeThem(String name) {
        start(plain());

        pool.reconfigure(Map.of(name, " '1.5 Minutes' ", "fair", "No"));

        assertThat(pool.options().leaseTimeout()).hasSeconds(90);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "fair | true | fair cannot change while the pool runs, and stays false",
                "fail-fast | off | failFast cannot change",
                "INLINE_READY_CHECK | 1 | inlineReadyCheck cannot change",
                "skipReadyCheckWithin | 1s | skipReadyCheckWithin cannot change",
                "max-concurrent-creates | 1 | maxConcurrentCreates cannot change",
                "name | other | names no option",
                "max-lifetme | 1m | Did you mean max-lifetime?",
                "pooled.mail.max | 5 | with no prefix",
                "POOLED_MAIL_MAX | 5 | with no prefix",
                "lease.timeout | 5s | Did you mean lease-timeout?",
                "'' | 5 | names no option",
                "idle-timeout | 30 | must be a duration with a unit",
                "max-lease-time | 0 | none means no limit",
                "max-waiters | off | none means no limit",
                "idle-timeout | | has no value",
                "leaseTimeout | 3s | disagree",
                "min | 101 | must not be greater than"
            })
    void oneBadSettingIsRefusedByNameAndNoneApplies(String name, String value, String message) {
        start(plain());
        PoolOptions before = pool.options();
        Map<String, String> settings = new HashMap<>(Map.of("lease-timeout", "2s"));
        settings.put(name, value);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.reconfigure(settings))
                .withMessageContaining(name)
                .withMessageContaining(message);

        assertThat(pool.options()).isEqualTo(before);
    }

    @Test
    void aPoolsOwnSettingsUndoAChange() {
        fromHereOnlyWithoutKeys();
        start(plain().fair(true).leaseTimeout(Duration.ofNanos(1_500)));
        PoolOptions before = pool.options();
        pool.reconfigure(Map.of("max", "3", "lease-timeout", "none", "auto-size", "on"));

        pool.reconfigure(before.asSettings());

        assertThat(pool.options()).isEqualTo(before);
    }

    @Test
    void aPoolWithoutKeysRefusesMaxPerKey() {
        fromHereOnlyWithoutKeys();
        start(plain());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> set("max-per-key", "2"))
                .withMessageContaining("maxPerKey");
    }

    @Test
    void aLeaseThatRunsDuringAChangeLosesNoItem() {
        start(patient(plain().min(2).max(2)));
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> leasing = inThread(() -> {
            while (!done.get()) {
                pool.run(CountedItem::use);
            }
        });

        for (int i = 0; i < 200; i++) {
            String limit = i % 2 == 0 ? "1h" : "none";
            pool.reconfigure(Map.of("idle-timeout", limit, "max-lifetime", limit, "leak-threshold", limit));
        }
        done.set(true);
        resultOf(leasing);

        assertThat(pool.stats().totalCreated()).isEqualTo(2);
    }
}
