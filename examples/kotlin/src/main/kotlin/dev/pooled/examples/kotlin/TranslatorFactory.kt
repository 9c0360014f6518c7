package dev.pooled.examples.kotlin

import dev.pooled.AsyncItemFactory
import dev.pooled.annotation.Pooled
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.future.future

/** Makes the items of `TranslatorPool`. `future` turns suspending code into the stage that a hook returns. */
@Pooled(max = 2, facade = Translating::class)
class TranslatorFactory(private val scope: CoroutineScope) : AsyncItemFactory<Translator> {
    override fun createAsync() = scope.future { Translator() }
}
