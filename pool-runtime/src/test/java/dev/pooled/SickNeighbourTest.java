package dev.pooled;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A member whose hooks hang, or whose work is slow, starves no other. Times are simulated. */
class SickNeighbourTest extends SharingFixture {
    private static final int RECOVERY = 2_000;

    private List<Tenant> tenants(String kind, int count, int places) {
        if (kind.equals("keys")) {
            return keyedPool(count, pool -> pool.max(places).preparation(ping()));
        }
        SharedLimit limit = limitOf(places);
        return Stream.generate(() -> kind.equals("pools")
                        ? plainPool(pool -> pool.limit(limit).preparation(ping()))
                        : keyedPool(1, pool -> pool.limit(limit).preparation(ping()))
                                .get(0))
                .limit(count)
                .toList();
    }

    private List<CompletableFuture<Lease<Item>>> ask(Tenant tenant, int callers) {
        return Stream.generate(() -> tenant.pool().leaseAsync()).limit(callers).toList();
    }

    private void warm(Tenant tenant, int items) {
        var leases = ask(tenant, items);
        pass(50);
        assertThat(leases).allMatch(CompletableFuture::isDone);
        end(leases);
    }

    private static void end(List<CompletableFuture<Lease<Item>>> leases) {
        leases.forEach(lease -> lease.cancel(false));
        leases.stream()
                .filter(lease -> !lease.isCancelled())
                .forEach(lease -> lease.join().release());
    }

    private void silence(List<Tenant> tenants) {
        tenants.forEach(tenant -> silent.add(tenant.name()));
    }

    private void assertServedWithin(int millis, Tenant tenant) {
        var call = tenant.pool().callAsync(CompletableFuture::completedFuture);
        for (int waited = 0; waited < millis && !call.isDone(); waited++) {
            pass(1);
        }
        assertThat(call).isCompleted();
    }

    static Stream<String> kinds() {
        return Stream.of("keys", "pools", "keyed pools");
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void hungChecksAndTheirRetriesLeaveAHealthyMemberAnItem(String kind) {
        for (int had : List.of(30, 90)) {
            List<Tenant> both = tenants(kind, 2, 100);
            warm(both.get(0), had);
            warm(both.get(1), 10);
            silence(both.subList(0, 1));

            ask(both.get(0), 120);
            pass(45_000);

            assertServedWithin(RECOVERY, both.get(1));
        }
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void asManyMembersOnADeadHostAsThereArePlacesLeaveAHealthyOneAnItem(String kind) {
        List<Tenant> all = tenants(kind, 51, 50);
        warm(all.get(50), 3);
        silence(all.subList(0, 50));

        all.subList(0, 50).forEach(dead -> ask(dead, 1));
        pass(25_000);

        assertServedWithin(RECOVERY, all.get(50));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void twoSilentMembersDoNotKeepANewcomerFromTheIdleItemsOfOthers(String kind) {
        List<Tenant> all = tenants(kind, 8, 20);
        all.subList(2, 7).forEach(tenant -> warm(tenant, 1));
        silence(all.subList(0, 2));

        all.subList(0, 2).forEach(dead -> ask(dead, 10));
        pass(2_500);

        assertServedWithin(RECOVERY, all.get(7));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 10})
    void aNewKeyIsServedThoughMostIdleItemsHangInDestroy(int firstDead) {
        List<Tenant> all = tenants("keys", 51, 50);
        all.subList(0, 50).forEach(tenant -> warm(tenant, 1));
        silence(all.subList(firstDead, firstDead + 40));

        assertServedWithin(RECOVERY, all.get(50));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void aNewcomerIsServedThoughTheBiggestHoldersItemsHangInDestroy(String kind) {
        List<Tenant> all = tenants(kind, 3, 50);
        warm(all.get(0), 40);
        warm(all.get(1), 10);
        silence(all.subList(0, 1));

        assertServedWithin(RECOVERY, all.get(2));
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void threeSilentMembersDoNotTakeEveryPlace(String kind) {
        for (int had : List.of(0, 5)) {
            List<Tenant> all = tenants(kind, 4, 20);
            all.subList(0, 3).forEach(tenant -> warm(tenant, had));
            silence(all.subList(0, 3));

            all.subList(0, 3).forEach(dead -> ask(dead, 10));
            pass(45_000);

            assertServedWithin(RECOVERY, all.get(3));
        }
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void aMemberWhoseWorkIsSlowLeavesABusyNeighbourItsLastItem(String kind) {
        List<Tenant> both = tenants(kind, 2, 10);
        IntStream.range(0, 5).forEach(call -> assertServedWithin(10, both.get(1)));

        var slow = ask(both.get(0), 30);
        for (int call = 0; call < 100; call++) {
            pass(20);
            assertServedWithin(1, both.get(1));
        }

        assertThat(existing).containsEntry(both.get(0).name(), 9);
        pass(1_000);
        assertThat(existing)
                .as("once the neighbour is quiet")
                .containsEntry(both.get(0).name(), 10);
        end(slow);
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void aMemberThatIsAloneUsesEveryPlace(String kind) {
        creationTime = 300;
        var leases = ask(tenants(kind, 1, 20).get(0), 20);

        pass(1_500);

        assertThat(leases).allMatch(CompletableFuture::isDone);
        end(leases);
    }

    @ParameterizedTest
    @CsvSource({"keepAlive, false", "keepAlive, true", "maxLifetime, false", "maxLifetime, true"})
    void upkeepIsNoUseThatKeepsAPoolsLastItemFromANeighbour(String option, boolean keyed) {
        creationTime = 15;
        SharedLimit limit = limitOf(2);
        Map<String, String> upkeep = Map.of("min", "1", "failFast", "false", option, "100ms");
        AsyncPreparationStrategy<Item> slowPing = item -> {
            CompletableFuture<Boolean> pong = new CompletableFuture<>();
            after(30, () -> pong.complete(true));
            return pong;
        };
        Tenant unused = keyed
                ? keyedPool(1, pool -> pool.limit(limit).preparation(slowPing).configure(upkeep, ""))
                        .get(0)
                : plainPool(pool -> pool.limit(limit).preparation(slowPing).configure(upkeep, ""));
        var lastUse = ask(unused, 1);
        pass(50);
        var leases = ask(plainPool(pool -> pool.limit(limit)), 2);
        pass(50);

        end(lastUse);
        pass(1_000);

        assertThat(leases).allMatch(CompletableFuture::isDone);
        end(leases);
    }

    @Test
    void aKeyWithAMinimumIsForgottenOnceNobodyHasUsedItForTheIdleTimeout() {
        Tenant key =
                keyedPool(1, pool -> pool.min(2).idleTimeout(ofMillis(800))).get(0);
        for (int call = 0; call < 10; call++) {
            assertServedWithin(10, key);
            pass(500);
            assertThat(existing).containsEntry(key.name(), 2);
        }

        pass(500);

        assertThat(((OverKeys<?, ?>) key.pool()).keyed.keys()).isEmpty();
        assertThat(totalExisting()).isZero();
    }

    @Test
    void manyIdlePlacesMoveToAnotherPoolWithoutPauses() {
        SharedLimit limit = limitOf(2_000);
        plainPool(pool -> pool.min(2_000).max(2_000).limit(limit));
        var leases = ask(plainPool(pool -> pool.max(2_000).limit(limit)), 1_999);

        pass(300);

        assertThat(leases).allMatch(CompletableFuture::isDone);
        end(leases);
    }

    @Test
    void poolsOnAFullLimitStartWithoutWaiting() {
        SharedLimit limit = limitOf(100);

        IntStream.range(0, 100).forEach(each -> plainPool(pool -> pool.min(2).limit(limit)));

        // Each of the first fifty waits one step for its items.
        assertThat(millis()).isLessThan(100);
        assertThat(totalExisting()).isEqualTo(100);
    }

    @Test
    void aPlaceThatWasSetAsideForAWishGoesBackIfItIsNotUsed() {
        AtomicInteger setAside = new AtomicInteger();
        SharedLimit generous = member -> (held, wanted, wished) -> {
            setAside.set(
                    wished > 0
                            ? held + wished + 1
                            : Math.min(setAside.get(), held + (setAside.get() > held + 1 ? 1 : 0)));
            return new SharedLimit.Terms(9, setAside.get(), held, false, null);
        };
        Tenant tenant = plainPool(pool -> pool.min(2).limit(generous).failFast(false));
        assertThat(setAside).hasPositiveValue();

        tenant.pool().resize(0, 9);
        pass(200);

        assertThat(setAside).hasValue(0);
    }
}
