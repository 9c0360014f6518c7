package dev.pooled.examples.kotlin

import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.yield

/** What callers need of a [Translator]. */
interface Translating {
    suspend fun translate(word: String): String
}

/** Stands for a connection that serves one request at a time. It never answers for a word that it does not know. */
class Translator : Translating {
    private val words = mapOf("pool" to "Becken", "item" to "Ding")

    val size: Int get() = words.size

    override suspend fun translate(word: String): String {
        yield()
        return words[word] ?: awaitCancellation()
    }
}
