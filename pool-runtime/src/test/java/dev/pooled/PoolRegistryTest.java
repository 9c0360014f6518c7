package dev.pooled;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pooled.support.GeneratedPool;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PoolRegistryTest {
    private final PoolRegistry registry = new PoolRegistry();
    private final TextPool read = registry.register(new TextPool("ReadPool"));
    private final TextPool write = registry.register(new TextPool("WritePool"));

    private static final class TextPool extends GeneratedPool<StringBuilder> {
        TextPool(String name) {
            super(
                    StringBuilder.class,
                    "StringBuilder",
                    StringBuilder::new,
                    pool -> pool.name(name),
                    pool -> pool.closeTimeout(PoolOptions.NO_LIMIT));
        }
    }

    @AfterEach
    void closeRegistry() {
        registry.close(Duration.ZERO);
    }

    @Test
    void aPoolIsFoundByNameIdOrKey() {
        assertThat(registry.get("ReadPool", StringBuilder.class)).isSameAs(read);
        assertThat(registry.get("WritePool.StringBuilder", StringBuilder.class)).isSameAs(write);
        assertThat(registry.get("ReadPool.StringBuilder.pool", CharSequence.class))
                .isSameAs(read);
        assertThat(registry.pools()).containsExactly(read, write);
    }

    @Test
    void oneNameMayServeSeveralItemTypes() {
        Pool<int[]> numbers = registry.register(
                Pool.builder(() -> new int[1]).name("ReadPool").build(), int[].class);

        assertThat(registry.get("ReadPool", int[].class)).isSameAs(numbers);
        assertThat(registry.get(int[].class)).isSameAs(numbers);
        assertThat(registry.get("ReadPool", StringBuilder.class)).isSameAs(read);
    }

    @Test
    void aHandBuiltPoolHasAKeyToo() {
        Pool<StringBuilder> spare =
                Pool.<StringBuilder>builder(StringBuilder::new).name("Spare").build();
        registry.register(spare, StringBuilder.class);

        assertThat(registry.get("Spare.StringBuilder.pool", StringBuilder.class))
                .isSameAs(spare);
    }

    @Test
    void anUnknownNameListsTheKnownOnes() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.get("RaedPool", StringBuilder.class))
                .withMessageContainingAll("RaedPool", "ReadPool.StringBuilder", "WritePool.StringBuilder");
    }

    @Test
    void theWrongItemTypeIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.get("ReadPool.StringBuilder.pool", String.class))
                .withMessageContainingAll("no pool of java.lang.String ", "(java.lang.StringBuilder)");
    }

    @Test
    void anAmbiguousLookUpIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.get(StringBuilder.class))
                .withMessageContainingAll("several", "ReadPool.StringBuilder", "WritePool.StringBuilder");
    }

    @Test
    void anIdIsTakenUntilItsPoolCloses() {
        TextPool second = new TextPool("ReadPool");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.register(second))
                .withMessageContainingAll("ReadPool.StringBuilder", "Set name");

        read.close();
        registry.register(second);
        assertThat(registry.get("ReadPool", StringBuilder.class)).isSameAs(second);
    }

    @Test
    void closingReachesEveryPoolBeforeItWaitsForAnyHolder() {
        Lease<StringBuilder> held = read.lease();
        CompletableFuture<Void> closing = CompletableFuture.runAsync(registry::close, task -> new Thread(task).start());

        await().until(write::isClosed);
        assertThat(closing).isNotDone();
        held.release();
        closing.join();
        assertThat(read.stats().totalDestroyed()).isEqualTo(1);
    }

    @Test
    void closingReturnsByItsDeadlineAndLaterReleasesStillDestroy() {
        Lease<StringBuilder> held = write.lease();

        registry.close(Duration.ofMillis(10));

        assertThat(registry.pools()).allMatch(Pool::isClosed);
        held.release();
        await().until(() -> write.stats().totalDestroyed() == 1);
    }

    @Test
    void aSecondCloseDoesNotWaitAgain() {
        Lease<StringBuilder> held = write.lease();
        registry.close(Duration.ZERO);

        var again = CompletableFuture.runAsync(() -> registry.close(PoolOptions.NO_LIMIT));

        await().until(again::isDone);
        assertThat(write.stats().leased()).isOne();
        held.release();
    }

    @Test
    void aClosedRegistryTakesNoPool() {
        registry.close();
        try (TextPool late = new TextPool("Late")) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> registry.register(late))
                    .withMessageContaining("closed");
        }
    }

    @Test
    void aKeyedPoolIsFoundAsOneAndClosedWithTheRest() {
        KeyedPool<String, StringBuilder> tenants = KeyedPool.<String, StringBuilder>builder(StringBuilder::new)
                .name("Tenants")
                .build();
        try (PoolRegistry both = new PoolRegistry()) {
            both.register(tenants, StringBuilder.class);
            Pool<Object> plain =
                    both.register(Pool.builder(Object::new).name("Plain").build());

            assertThat(both.<String, CharSequence>getKeyed("Tenants", CharSequence.class)
                            .call("a", CharSequence::toString))
                    .isEqualTo("a");
            assertThat(both.all()).containsExactly(tenants, plain);
            assertThat(both.pools()).containsExactly(plain);
            assertThatThrownBy(() -> both.get("Tenants", StringBuilder.class))
                    .hasMessageContaining("Tenants (java.lang.StringBuilder, keyed)");
            assertThatThrownBy(() -> both.getKeyed("Plain", Object.class))
                    .hasMessageContaining("There is no keyed pool");
        }
        assertThat(tenants.isClosed()).isTrue();
    }
}
