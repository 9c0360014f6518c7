@file:JvmName("Checks")

package talk

import dev.pooled.Pool
import dev.pooled.PoolClosedException
import java.io.IOException
import java.util.concurrent.CancellationException
import kotlin.concurrent.thread
import kotlin.coroutines.resume
import kotlinx.coroutines.*
import org.assertj.core.api.Assertions.assertThat

/** One thread runs all the coroutines, so a facade that blocked it would never get its item back. */
private fun withPool(body: suspend CoroutineScope.(TalkPool) -> Unit) {
    TalkPool({ Session() }) { it.min(1).reusableAfter(CancellationException::class.java) }.use { pool ->
        runBlocking { body(pool) }
    }
}

private fun itemsMade(pool: Pool<*>) = pool.lease().use { pool.stats().totalCreated() }

fun aFacadeLendsItsItemToOneCallerAtATime() = withPool { pool ->
    val answers = (1..10).map { async { pool.facade().ask("q$it") } }.awaitAll()

    assertThat(answers).isEqualTo((1..10).map { "answer to q$it" })
    assertThat(pool.stats().leased()).isZero()
}

fun aKeyedFacadeSuspendsForItsOwnKeyAlone() {
    KeyedTalkPool { Session() }.use { pool ->
        runBlocking {
            val reply = CompletableDeferred<String>()
            val holder = async(start = CoroutineStart.UNDISPATCHED) { pool.facade("a").answer(reply) }
            val waiter = async(start = CoroutineStart.UNDISPATCHED) { pool.facade("a").ask("q") }

            assertThat(pool.facade("b").ask("r")).isEqualTo("answer to r")
            assertThat(waiter.isCompleted).isFalse()
            reply.complete("done")
            assertThat(awaitAll(holder, waiter)).containsExactly("done", "answer to q")
            assertThat(pool.keys()).containsExactlyInAnyOrder("a", "b")
            assertThat(pool.stats().leased()).isZero()
        }
    }
}

fun aCallerResumesOnItsOwnDispatcherAfterTheRelease() = withPool { pool ->
    val own = Thread.currentThread()
    val parked = CompletableDeferred<kotlin.coroutines.Continuation<Int>>()
    launch { parked.await().let { thread { it.resume(7) } } }

    assertThat(pool.facade().park { parked.complete(it) }).isEqualTo(7)
    assertThat(Thread.currentThread()).isSameAs(own)
    assertThat(pool.stats().leased()).isZero()
}

fun callsThatNeverSuspendReleaseAtOnce() = withPool { pool ->
    assertThat((1..50_000).sumOf { pool.facade().now() }).isEqualTo(50_000)
    assertThat(pool.stats().leased()).isZero()
}

fun aFailureRetiresTheItemBeforeOrAfterSuspending() = withPool { pool ->
    val early = CompletableDeferred<String>().apply { completeExceptionally(IOException()) }
    assertThat(runCatching { pool.facade().answer(early) }.exceptionOrNull()).isInstanceOf(IOException::class.java)
    assertThat(itemsMade(pool)).isEqualTo(2)

    val late = CompletableDeferred<String>()
    launch { late.completeExceptionally(IOException()) }
    val failure = runCatching { pool.client().use { it.answer(late) } }.exceptionOrNull()
    assertThat(failure).isInstanceOf(IOException::class.java)
    assertThat(itemsMade(pool)).isEqualTo(3)
}

fun aClosedClientKeepsItsItemWhileACallIsSuspended() = withPool { pool ->
    val reply = CompletableDeferred<String>()
    val call = pool.client().use { async(start = CoroutineStart.UNDISPATCHED) { it.answer(reply) } }
    assertThat(pool.stats().leased()).isOne()

    reply.complete("late")
    assertThat(call.await()).isEqualTo("late")
    assertThat(pool.stats().leased()).isZero()
}

fun cancellingARunningCallRetiresTheItem() = withPool { pool ->
    launch(start = CoroutineStart.UNDISPATCHED) { pool.facade().answer(CompletableDeferred()) }.cancelAndJoin()

    assertThat(itemsMade(pool)).isEqualTo(2)
}

fun cancellingAWaitingCallGivesUpItsPlace() = withPool { pool ->
    pool.lease().use {
        val waiter = launch(start = CoroutineStart.UNDISPATCHED) { pool.facade().now() }
        assertThat(pool.stats().queued()).isOne()
        waiter.cancelAndJoin()
        assertThat(pool.stats().queued()).isZero()
    }
    assertThat(itemsMade(pool)).isOne()
}

fun aCallCancelledJustAfterItsGrantGivesTheItemBack() {
    TalkPool({ Session() }) { it.min(1).asyncExecutor(Runnable::run) }.use { pool ->
        runBlocking {
            val waiter = pool.lease().use { launch(start = CoroutineStart.UNDISPATCHED) { pool.facade().ask("") } }
            assertThat(pool.stats().leased()).isOne()
            waiter.cancelAndJoin()
        }
        assertThat(itemsMade(pool)).isOne()
    }
}

fun aFailureToLeaseReachesTheCallerAsItIs() = withPool { pool ->
    pool.close()

    assertThat(runCatching { pool.facade().now() }.exceptionOrNull()).isInstanceOf(PoolClosedException::class.java)
}

fun resultsAreShieldedAndAGuardedObjectsFailureCounts() = withPool { pool ->
    pool.client().use { client ->
        assertThat(client.begin()).isSameAs(client)
        assertThat(runCatching { client.cursor().next() }.exceptionOrNull()).hasMessage("broken")
    }
    assertThat(itemsMade(pool)).isEqualTo(2)
}

fun aSuspendingCloseReleases() {
    val item = object : Closer {
        override suspend fun close() = error("The item must stay open")
    }
    CloserPool { item }.use { pool ->
        val client: Closer = pool.client()
        runBlocking { client.close() }
        assertThat(pool.stats().leased()).isZero()
    }
}
