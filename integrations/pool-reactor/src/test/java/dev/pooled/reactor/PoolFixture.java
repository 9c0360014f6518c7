package dev.pooled.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.KeyedItemFactory;
import dev.pooled.KeyedPool;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** Gives a test a pool of one item, and checks afterwards that nothing is left leased or open. */
@Timeout(120)
abstract class PoolFixture {
    Items items = new Items();
    Pool<Item> pool;
    KeyedPool<Integer, Item> keyed;

    void open() {
        open(builder -> builder);
    }

    void open(UnaryOperator<PoolBuilder<Item>> options) {
        pool = options.apply(Pool.builder(items).min(1).max(1)).build();
    }

    /** Opens a keyed pool in place of the plain one. */
    void openKeyed(int max, int maxPerKey) {
        keyed = KeyedPool.builder(new KeyedItemFactory<Integer, Item>() {
                    @Override
                    public Item create(Integer key) throws Exception {
                        Item item = items.create();
                        item.key = key;
                        return item;
                    }

                    @Override
                    public void destroy(Item item) {
                        items.destroy(item);
                    }
                })
                .max(max)
                .maxPerKey(maxPerKey)
                .build();
    }

    static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofSeconds(30)).pollInterval(Duration.ofMillis(2));
    }

    void assertItemKept() {
        Item next = pool.call(item -> item);
        assertThat(items.made).containsExactly(next);
    }

    void assertItemReplaced() {
        Item next = pool.call(item -> item);
        assertThat(items.made).hasSize(2).endsWith(next);
        assertThat(items.made.element().destroyed).isTrue();
    }

    @AfterEach
    void nothingIsLeft() throws Exception {
        (keyed == null ? pool : keyed).closeAsync().get(30, TimeUnit.SECONDS);
        assertThat(items.made).allMatch(item -> item.destroyed);
    }
}
