package dev.pooled.kotlin

import dev.pooled.LeaseTimeoutException
import dev.pooled.PoolClosedException
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineName
import kotlinx.coroutines.CoroutineStart.UNDISPATCHED
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancel
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.joinAll
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import java.io.IOException
import java.time.Duration
import java.util.concurrent.CompletableFuture
import java.util.concurrent.ConcurrentLinkedQueue
import java.util.concurrent.TimeoutException

class WithItemTest : PoolFixture() {
    @Test
    fun `the item is held across a suspension and released before the result`(): Unit = runBlocking {
        open()

        val leased = pool.withItem {
            yield()
            pool.stats().leased()
        }

        assertThat(leased).isOne()
        assertThat(pool.stats().leased()).isZero()
        assertThat(pool.withItem<Item, String?> { null }).isNull()
        assertItemKept()
    }

    @Test
    fun `work that waited runs in the caller's context`(): Unit = runBlocking {
        open()
        val holder = pool.lease()
        val seen = async(CoroutineName("caller"), UNDISPATCHED) {
            pool.withItem { coroutineContext[CoroutineName]?.name to Thread.currentThread() }
        }

        holder.release()

        assertThat(seen.await()).isEqualTo("caller" to Thread.currentThread())
    }

    @Test
    fun `a coroutine that the work launches keeps the item`(): Unit = runBlocking {
        open()
        var leasedInChild = 0

        pool.withItem { launch { leasedInChild = pool.stats().leased() } }

        assertThat(leasedInChild).isOne()
    }

    @Test
    fun `a stage that the work returns keeps the item, and its failure counts`(): Unit = runBlocking {
        open()

        val reply = pool.withItem { CompletableFuture<String>() }

        assertThat(pool.stats().leased()).isOne()
        reply.completeExceptionally(IOException())
        assertItemReplaced()
    }

    @Test
    fun `an exception passes through and retires the item`(): Unit = runBlocking {
        open()

        assertThat(assertThrows<IOException> { pool.withItem { throw IOException("broken") } }).hasMessage("broken")

        assertItemReplaced()
    }

    @Test
    fun `an exception that the factory accepts keeps the item`(): Unit = runBlocking {
        open { reusableAfter(IOException::class.java) }

        assertThrows<IOException> { pool.withItem { throw IOException() } }

        assertItemKept()
    }

    @Test
    fun `a lease that fails throws its own exception`(): Unit = runBlocking {
        open { leaseTimeout(Duration.ofMillis(200)) }

        pool.lease().use { assertThrows<LeaseTimeoutException> { pool.withItem {} } }
        pool.close()
        assertThrows<PoolClosedException> { pool.withItem {} }
    }

    @Test
    fun `a coroutine that is cancelled already leases nothing`(): Unit = runBlocking {
        open()

        launch {
            cancel()
            pool.withItem {}
        }.join()

        assertThat(pool.stats().totalLeases()).isZero()
    }

    @Test
    fun `cancelling a wait leaves the queue and costs no item`(): Unit = runBlocking {
        open()
        val holder = pool.lease()
        val waiting = launch(start = UNDISPATCHED) { pool.withItem { error("the work began") } }
        assertThat(pool.stats().queued()).isOne()

        waiting.cancelAndJoin()

        assertThat(pool.stats().queued()).isZero()
        holder.release()
        assertItemKept()
    }

    @Test
    fun `cancelling between the grant and the resumption costs no item`(): Unit = runBlocking {
        open { asyncExecutor(Runnable::run) }
        val holder = pool.lease()
        val waiting = launch(start = UNDISPATCHED) { pool.withItem { error("the work began") } }
        holder.release()
        assertThat(pool.stats().leased()).isOne()

        waiting.cancelAndJoin()

        assertItemKept()
    }

    @Test
    fun `cancelled work keeps the item until it has stopped, and then retires it`(): Unit = runBlocking {
        open()
        val mayStop = CompletableDeferred<Unit>()
        val working = launch(Dispatchers.Unconfined) {
            pool.withItem {
                try {
                    awaitCancellation()
                } finally {
                    withContext(NonCancellable) { mayStop.await() }
                }
            }
        }

        working.cancel()

        assertThat(pool.stats().leased()).isOne()
        mayStop.complete(Unit)
        assertItemReplaced()
    }

    @Test
    fun `work that swallows its cancellation still retires the item`(): Unit = runBlocking {
        open()

        launch(start = UNDISPATCHED) { pool.withItem { runCatching { awaitCancellation() } } }.cancelAndJoin()

        assertItemReplaced()
    }

    @Test
    fun `cancelled work keeps the item where the factory says so`(): Unit = runBlocking {
        open { reusableAfter(CancellationException::class.java) }

        launch(start = UNDISPATCHED) { pool.withItem { awaitCancellation() } }.cancelAndJoin()

        assertItemKept()
    }

    @Test
    fun `a blocking reset runs on another thread, and holds up no cancellation`(): Unit = runBlocking {
        val resetMayEnd = CompletableFuture<Unit>()
        val resetThreads = ConcurrentLinkedQueue<Thread>()
        open(
            object : Items() {
                override fun reset(item: Item) {
                    resetThreads.add(Thread.currentThread())
                    resetMayEnd.join()
                }
            },
        )
        val working = launch(start = UNDISPATCHED) { pool.withItem {} }
        eventually { resetThreads.isNotEmpty() }
        assertThat(working.isActive).isTrue()

        working.cancelAndJoin()
        resetMayEnd.complete(Unit)

        assertThat(resetThreads).doesNotContain(Thread.currentThread())
        assertItemKept()
    }

    @Test
    fun `a long line of unconfined callers is served on a flat stack`(): Unit = runBlocking {
        open { asyncExecutor(Runnable::run) }
        val holder = pool.lease()
        var served = 0
        val line = List(10_000) { launch(Dispatchers.Unconfined) { pool.withItem { served++ } } }

        holder.release()
        line.joinAll()

        assertThat(served).isEqualTo(10_000)
    }

    @Test
    fun `the blocking form needs no type arguments, and lets a checked exception retire the item`() {
        open()
        pool.withItemBlocking { it.busy.set(true) }
        assertThat(pool.withItemBlocking { it.busy.get() }).isTrue()

        assertThrows<IOException> { pool.withItemBlocking { throw IOException() } }

        assertItemReplaced()
    }

    @Test
    fun `a fallback for a returned stage leaves the item leased until the work ends`(): Unit = runBlocking {
        open()
        val work = CompletableFuture<String>()

        pool.withItem { work }.complete("fallback")

        val leased = pool.stats().leased()
        work.complete("late")
        assertThat(leased).isOne()
        assertItemKept()
    }

    @Test
    fun `a timeout on a returned stage retires an item that survives its own timeouts`(): Unit = runBlocking {
        open { reusableAfter(TimeoutException::class.java) }
        val work = CompletableFuture<String>()

        pool.withItem { work }.completeExceptionally(TimeoutException())

        assertThat(work).isCompletedExceptionally()
        assertItemReplaced()
    }

    @Test
    fun `a fallback after a timeout on a returned stage finds the place free`(): Unit = runBlocking {
        open { leaseTimeout(Duration.ofSeconds(20)) }
        val reply = pool.withItem { CompletableFuture<Item>() }
        val fallback = reply.exceptionally { pool.withItemBlocking { it } }

        reply.completeExceptionally(TimeoutException())

        assertThat(fallback.join()).isSameAs(items.made.last())
    }

    @Test
    fun `a fallback leaves the items of nested calls leased too`(): Unit = runBlocking {
        open { max(2) }
        val work = CompletableFuture<String>()

        pool.withItem { pool.withItem { work } }.complete("fallback")

        val leased = pool.stats().leased()
        work.complete("late")
        assertThat(leased).isEqualTo(2)
    }
}
