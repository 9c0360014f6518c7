package dev.pooled.kotlin

import dev.pooled.ItemFactory
import dev.pooled.KeyedItemFactory
import dev.pooled.KeyedPool
import dev.pooled.Pool
import dev.pooled.PoolBuilder
import org.assertj.core.api.Assertions.assertThat
import org.awaitility.Awaitility
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.Timeout
import java.time.Duration
import java.util.concurrent.ConcurrentLinkedQueue
import java.util.concurrent.TimeUnit
import java.util.concurrent.atomic.AtomicBoolean

/** Knows whether work is using it, and whether it was destroyed. */
class Item(val key: Int = 0) {
    val busy = AtomicBoolean()

    @Volatile
    var destroyed = false
}

/** Makes items, and remembers them. */
open class Items : ItemFactory<Item> {
    val made = ConcurrentLinkedQueue<Item>()

    override fun create() = Item().also(made::add)

    override fun destroy(item: Item) {
        item.destroyed = true
    }
}

/** Gives a test a pool of one item, and checks afterwards that nothing is left leased or open. */
@Timeout(120)
abstract class PoolFixture {
    lateinit var items: Items
    lateinit var pool: Pool<Item>
    lateinit var keyed: KeyedPool<Int, Item>

    fun open(factory: Items = Items(), options: PoolBuilder<Item>.() -> Unit = {}) {
        items = factory
        pool = Pool.builder(factory).min(1).max(1).apply(options).build()
    }

    /** Opens a keyed pool in place of the plain one. */
    fun openKeyed(max: Int, maxPerKey: Int) {
        items = Items()
        val factory = object : KeyedItemFactory<Int, Item> {
            override fun create(key: Int) = Item(key).also(items.made::add)

            override fun destroy(item: Item) = items.destroy(item)
        }
        keyed = KeyedPool.builder(factory).max(max).maxPerKey(maxPerKey).build()
    }

    fun opened() = if (::keyed.isInitialized) keyed else pool

    fun eventually(condition: () -> Boolean) =
        Awaitility.await().atMost(Duration.ofSeconds(30)).pollInterval(Duration.ofMillis(2)).until(condition)

    fun assertItemKept() {
        val next = pool.withItemBlocking { it }
        assertThat(items.made).containsExactly(next)
    }

    fun assertItemReplaced() {
        val next = pool.withItemBlocking { it }
        assertThat(items.made).hasSize(2).endsWith(next)
        assertThat(items.made.first().destroyed).isTrue()
    }

    @AfterEach
    fun nothingIsLeft() {
        opened().closeAsync().get(30, TimeUnit.SECONDS)
        assertThat(items.made).allMatch { it.destroyed }
        assertThat(opened().stats().suspectedLeaks()).isZero()
    }
}
