package dev.pooled;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After each step of a random sequence, keys and pools that share places come to rest in a state that the contract
 * allows. Who gives way is the engine's choice, so the model says what must hold and not what must happen.
 */
class SharingModelTest extends SharingFixture {
    private static final int STEPS = 120;

    /** Longer than any turn, and than an item counts as being in use. */
    private static final int SETTLING = 500;

    private static final class Request {
        final Tenant tenant;
        final CompletableFuture<Lease<Item>> future;
        Lease<Item> lease;

        Request(Tenant tenant, CompletableFuture<Lease<Item>> future) {
            this.tenant = tenant;
            this.future = future;
        }
    }

    private final List<Request> requests = new ArrayList<>();
    private final List<Tenant> tenants = new ArrayList<>();
    private final List<String> history = new ArrayList<>();
    private SplittableRandom random;
    private int places;
    private long leases;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("pooled.test.modelSeeds", 15) * 2);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyStateOfRestIsOneThatTheContractAllows(int seed) {
        random = new SplittableRandom(seed);
        places = random.nextInt(1, 7);
        creationTime = random.nextInt(3);
        SharedLimit limit = limitOf(places);
        boolean limited = seed % 2 == 1;
        tenants.addAll(keyedPool(5, pool -> {
            pool.max(limited ? random.nextInt(1, 7) : places)
                    .maxPerKey(random.nextInt(1, 4))
                    .min(random.nextInt(2));
            if (limited) {
                pool.limit(limit);
            }
            if (random.nextBoolean()) {
                pool.preparation(item -> true).inlineReadyCheck(random.nextBoolean());
            }
        }));
        for (int count = limited ? 2 : 0; count > 0; count--) {
            tenants.add(plainPool(
                    pool -> pool.limit(limit).max(random.nextInt(2, 6)).min(random.nextInt(3))));
        }

        for (int i = 0; i < STEPS; i++) {
            history.add(step());
            pass(random.nextInt(3));
            collectOutcomes();
            if (random.nextInt(3) == 0) {
                down.clear();
                assertRestIsAllowed();
            }
        }
        requests.forEach(request -> request.future.cancel(false));
        requests.stream().filter(request -> request.lease != null).forEach(request -> end(request, Lease::release));
    }

    private String step() {
        Tenant tenant = tenants.get(random.nextInt(tenants.size()));
        int choice = random.nextInt(100);
        if (choice < 45 && !requests.isEmpty()) {
            Request request = requests.remove(random.nextInt(requests.size()));
            if (request.lease == null) {
                assertThat(request.future.cancel(false)).isTrue();
                return "give up " + request.tenant.name();
            }
            end(request, choice < 8 ? Lease::invalidate : Lease::release);
            return (choice < 8 ? "invalidate " : "release ") + request.tenant.name();
        } else if (choice < 90) {
            requests.add(new Request(
                    tenant,
                    tenant.pool().leaseAsync(choice < 80 ? PoolOptions.NO_LIMIT : ofMillis(random.nextInt(700)))));
            return "lease " + tenant.name();
        } else if (choice < 94) {
            var unused = tenant.pool().clearAsync();
            return "clear " + tenant.name();
        } else if (choice < 97) {
            tenant.pool().resize(random.nextInt(2), random.nextInt(1, places + 1));
            return "resize " + tenant.name();
        }
        down.add(tenant.name());
        return "down " + tenant.name();
    }

    private static void end(Request request, Consumer<Lease<Item>> how) {
        request.lease.get().inUse = false;
        how.accept(request.lease);
    }

    private void collectOutcomes() {
        requests.removeIf(request -> request.future.isCompletedExceptionally());
        for (Request request : requests) {
            if (request.lease == null && request.future.isDone()) {
                request.lease = request.future.join();
                Item item = request.lease.get();
                assertThat(item.inUse).as("shared").isFalse();
                assertThat(item.tenant).isEqualTo(request.tenant.name());
                item.inUse = true;
                leases++;
            }
        }
    }

    private void assertRestIsAllowed() {
        boolean backsOff =
                pools.stream().anyMatch(pool -> pool.stats().creationFailure().isPresent());
        pass((backsOff ? 3_000 : 700) + SETTLING);
        int settled = created;
        pass(SETTLING);
        collectOutcomes();
        String story =
                pools.stream().map(pool -> pool.options() + " " + pool.stats()).toList()
                        + existing.toString()
                        + history;

        assertThat(created).as("creations at rest, %s", story).isEqualTo(settled);
        assertThat(mostExisting).as(story).isLessThanOrEqualTo(places);
        assertThat(sum(PoolStats::allocated)).as(story).isEqualTo(totalExisting());
        assertThat(sum(PoolStats::totalCreated)).as(story).isEqualTo(created);
        assertThat(sum(PoolStats::totalLeases)).as(story).isEqualTo(leases);
        assertThat(sum(PoolStats::leased) + sum(PoolStats::queued)).as(story).isEqualTo(requests.size());
        for (Tenant tenant : tenants) {
            PoolOptions options = tenant.pool().options();
            PoolStats pool = tenant.pool().stats();
            long holders = count(tenant, true);
            boolean waits = count(tenant, false) > 0;
            int items = existing.getOrDefault(tenant.name(), 0);

            assertThat(items).as(story).isLessThanOrEqualTo(options.maxPerKey());
            assertThat(pool.allocated()).as(story).isLessThanOrEqualTo(Math.max(options.max(), pool.leased()));
            assertThat(waits
                            && holders < options.maxPerKey()
                            && pool.leased() < options.max()
                            && sum(PoolStats::leased) < places)
                    .as("%s waits beside a place that no holder has, %s", tenant.name(), story)
                    .isFalse();
            if (!backsOff && tenant.pool() instanceof OverKeys<?, ?> keys) {
                assertThat(keys.keyed.keys().contains(tenant.name()))
                        .as("%s is known, %s", tenant.name(), story)
                        .isEqualTo(waits || items > 0);
            }
        }
    }

    private long count(Tenant tenant, boolean holding) {
        return requests.stream()
                .filter(request -> request.tenant.equals(tenant) && (request.lease != null) == holding)
                .count();
    }

    private long sum(ToLongFunction<PoolStats> stat) {
        return pools.stream().map(ManagedPool::stats).mapToLong(stat).sum();
    }
}
