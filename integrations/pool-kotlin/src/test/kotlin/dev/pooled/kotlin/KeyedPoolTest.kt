package dev.pooled.kotlin

import dev.pooled.LeaseTimeoutException
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.BeforeEach
import org.junit.jupiter.api.Test
import kotlin.time.Duration.Companion.milliseconds

class KeyedPoolTest : PoolFixture() {
    @BeforeEach
    fun openTwoPlaces() = openKeyed(max = 2, maxPerKey = 1)

    @Test
    fun `every form gets an item of its key`(): Unit = runBlocking {
        assertThat(keyed.withItem(1) { it.key }).isEqualTo(1)
        assertThat(keyed.withItemBlocking(2) { it.key }).isEqualTo(2)
        assertThat(keyed.awaitLease(3).useItem { it.key }).isEqualTo(3)
        assertThat(keyed.stats().leased()).isZero()
    }

    @Test
    fun `a failure costs only that key's item`(): Unit = runBlocking {
        val other = keyed.withItem(1) { it }

        assertThat(runCatching { keyed.withItem(2) { error("broken") } }.exceptionOrNull()).hasMessage("broken")

        eventually { keyed.stats().totalDestroyed() == 1L }
        assertThat(keyed.withItem(1) { it }).isSameAs(other)
    }

    @Test
    fun `giving up the wait for a place costs nothing`(): Unit = runBlocking {
        val held = listOf(keyed.awaitLease(1), keyed.awaitLease(2))

        val waiting = launch(start = CoroutineStart.UNDISPATCHED) { keyed.withItem(3) { error("no place is free") } }
        assertThat(keyed.stats(3).queued()).isOne()
        waiting.cancelAndJoin()
        assertThat(runCatching { keyed.awaitLease(3, 1.milliseconds) }.exceptionOrNull())
            .isInstanceOf(LeaseTimeoutException::class.java)

        eventually { 3 !in keyed.keys() }
        assertThat(items.made).containsExactlyElementsOf(held.map { it.get() })
        held.forEach { it.release() }
    }
}
