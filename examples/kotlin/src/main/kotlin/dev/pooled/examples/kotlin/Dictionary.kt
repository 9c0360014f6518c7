package dev.pooled.examples.kotlin

import dev.pooled.kotlin.withItem
import dev.pooled.kotlin.withItemBlocking
import kotlinx.coroutines.withTimeoutOrNull
import kotlin.time.Duration

/** Looks words up through the given pool, which the caller closes. */
class Dictionary(private val pool: TranslatorPool) {
    suspend fun lookUp(word: String, patience: Duration): String? = withTimeoutOrNull(patience) {
        pool.withItem { translator -> translator.translate(word) }
    }

    fun size(): Int = pool.withItemBlocking { translator -> translator.size }
}
