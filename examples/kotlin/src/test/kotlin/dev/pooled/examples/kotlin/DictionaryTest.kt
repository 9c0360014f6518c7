package dev.pooled.examples.kotlin

import dev.pooled.kotlin.awaitLease
import dev.pooled.kotlin.useItem
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.test.runTest
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.Timeout
import kotlin.time.Duration.Companion.minutes

@Timeout(60)
class DictionaryTest {
    private val pool = TranslatorPool(TranslatorFactory(CoroutineScope(SupervisorJob())))
    private val dictionary = Dictionary(pool)

    @AfterEach
    fun close() {
        assertThat(pool.stats().leased()).isZero()
        pool.close()
    }

    @Test
    fun `many coroutines share the two items that the annotation allows`(): Unit = runBlocking {
        val words = List(100) { async { dictionary.lookUp("pool", 1.minutes) } }.awaitAll()

        assertThat(words).containsOnly("Becken")
        assertThat(pool.stats().totalCreated()).isBetween(1, 2)
    }

    @Test
    fun `a timeout costs its item and no place`() {
        pool.resize(1, 1)
        assertThat(dictionary.size()).isEqualTo(2)

        runTest { assertThat(dictionary.lookUp("unknown", 1.minutes)).isNull() }

        assertThat(runBlocking { dictionary.lookUp("item", 1.minutes) }).isEqualTo("Ding")
        assertThat(pool.stats().totalCreated()).isEqualTo(2)
    }

    @Test
    fun `a lease, a client and a facade all suspend`(): Unit = runBlocking {
        val word = pool.awaitLease().useItem { translator -> translator.translate("pool") }

        assertThat(word).isEqualTo("Becken")
        assertThat(pool.client().use { it.translate("pool") }).isEqualTo("Becken")
        assertThat(pool.facade().translate("pool")).isEqualTo("Becken")
    }
}
