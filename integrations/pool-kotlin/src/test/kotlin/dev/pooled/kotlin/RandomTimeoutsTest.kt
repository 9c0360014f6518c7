package dev.pooled.kotlin

import dev.pooled.KeyedPool
import dev.pooled.Lease
import dev.pooled.Pool
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.delay
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withTimeoutOrNull
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import java.util.concurrent.CompletableFuture
import java.util.concurrent.CompletionStage
import java.util.concurrent.ConcurrentLinkedQueue
import java.util.concurrent.atomic.AtomicInteger
import java.util.function.Function
import kotlin.random.Random
import kotlin.time.Duration.Companion.milliseconds

class RandomTimeoutsTest : PoolFixture() {
    private enum class Ending { FINISHED, TIMED_OUT_WAITING, TIMED_OUT_WORKING }

    /** Keeps every future that the pool returns, so that the garbage collector can give nothing back. */
    private class Remembering(private val pool: Pool<Item>) : Pool<Item> by pool {
        val futures = ConcurrentLinkedQueue<CompletableFuture<*>>()

        override fun leaseAsync(): CompletableFuture<Lease<Item>> = pool.leaseAsync().also(futures::add)

        override fun <R> callAsync(work: Function<in Item, out CompletionStage<R>>): CompletableFuture<R> =
            pool.callAsync(work).also(futures::add)
    }

    private class RememberingKeyed(private val pool: KeyedPool<Int, Item>) : KeyedPool<Int, Item> by pool {
        val futures = ConcurrentLinkedQueue<CompletableFuture<*>>()

        override fun leaseAsync(key: Int): CompletableFuture<Lease<Item>> = pool.leaseAsync(key).also(futures::add)

        override fun <R> callAsync(key: Int, work: Function<in Item, out CompletionStage<R>>): CompletableFuture<R> =
            pool.callAsync(key, work).also(futures::add)
    }

    private val calls = AtomicInteger()
    private val misuses = AtomicInteger()

    @Test
    fun `withItem leaves nothing leased, shared or open`() = callManyTimes { work -> withItem { work(it) } }

    @Test
    fun `awaitLease leaves nothing leased, shared or open`() = callManyTimes { work ->
        if (calls.incrementAndGet() % 2 == 0) {
            awaitLease().use { work(it.get()) }
        } else {
            // This timeout can fire after the grant, and drop the lease.
            withTimeoutOrNull(5.milliseconds) { awaitLease() }?.useItem { work(it) }
        }
    }

    @Test
    fun `many keys on few places leave nothing leased, shared or open`() {
        openKeyed(max = 8, maxPerKey = 2)
        val remembering = RememberingKeyed(keyed)

        callAndCheck(callsEach = 80) { random, work ->
            val key = random.nextInt(100)
            val checked: suspend (Item) -> Unit = { item ->
                if (item.key != key) misuses.incrementAndGet()
                work(item)
            }
            if (random.nextBoolean()) {
                remembering.withItem(key) { checked(it) }
            } else {
                remembering.awaitLease(key).useItem { checked(it) }
            }
        }
        assertThat(remembering.futures).isNotEmpty()
    }

    private fun callManyTimes(call: suspend Pool<Item>.(work: suspend (Item) -> Unit) -> Unit) {
        open { max(32) }
        val remembering = Remembering(pool)

        callAndCheck(callsEach = 400) { _, work -> remembering.call(work) }
        assertThat(remembering.futures).isNotEmpty()
    }

    private fun callAndCheck(callsEach: Int, call: suspend (Random, work: suspend (Item) -> Unit) -> Unit) {
        val endings = runBlocking(Dispatchers.Default) {
            List(250) { seed ->
                val random = Random(seed)
                async { List(callsEach) { callOnce(random) { work -> call(random, work) } } }
            }.awaitAll().flatten()
        }

        eventually { opened().stats().leased() == 0 && opened().stats().queued() == 0 }
        assertThat(endings).hasSize(250 * callsEach)
        assertThat(endings.toSet()).containsAll(Ending.entries)
        assertThat(misuses).hasValue(0)
    }

    private suspend fun callOnce(random: Random, call: suspend (work: suspend (Item) -> Unit) -> Unit): Ending {
        var ending = Ending.TIMED_OUT_WAITING
        withTimeoutOrNull(random.nextInt(1, 11).milliseconds) {
            call { item ->
                ending = Ending.TIMED_OUT_WORKING
                if (item.busy.getAndSet(true) || item.destroyed) misuses.incrementAndGet()
                if (random.nextInt(8) == 0) delay(random.nextInt(1, 11).milliseconds) else yield()
                // Cancelled work leaves its item busy, like a connection with a reply on its way.
                item.busy.set(false)
                ending = Ending.FINISHED
            }
        }
        return ending
    }
}
