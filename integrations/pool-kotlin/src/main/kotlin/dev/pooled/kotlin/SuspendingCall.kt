package dev.pooled.kotlin

import dev.pooled.support.StageHolder
import dev.pooled.support.StageRelay
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.future.await
import java.util.concurrent.CancellationException
import java.util.concurrent.CompletableFuture
import java.util.concurrent.CompletionStage
import java.util.concurrent.TimeoutException
import java.util.function.Function

/**
 * One `callAsync` whose work is done by the calling coroutine. The pool's thread only hands the item over, so the work
 * keeps the caller's dispatcher and job, and the item is held for as long as cancelled work takes to stop.
 */
internal class SuspendingCall<T : Any>(
    private val callAsync: (Function<T, CompletionStage<Unit>>) -> CompletableFuture<Unit>,
) : StageHolder {
    private val granted = CompletableFuture<T>()
    private val finished = CompletableFuture<Unit>()

    suspend fun <R> perform(work: suspend CoroutineScope.(T) -> R): R {
        currentCoroutineContext().ensureActive()
        val released = callAsync { item ->
            granted.complete(item)
            finished
        }
        val item = awaitItem(released)
        val result = runCatching { coroutineScope { work(item) } }
        val stage = result.getOrNull() as? CompletionStage<*>
        if (stage == null) {
            finish(result.exceptionOrNull())
            // Only a blocking reset makes this wait. The work's own failure says more than what may be thrown here.
            runCatching { released.await() }.onFailure { if (result.isSuccess) throw it }
        } else if (StageRelay.canStandFor(stage)) {
            @Suppress("UNCHECKED_CAST") // The relay has the stage's types.
            return StageRelay.of(stage, this) as R
        } else {
            // The caller has the item's own stage, so this may be an orTimeout that left the work running.
            stage.whenComplete { _, failure -> if (failure is TimeoutException) abandon() else finish(failure) }
        }
        return result.getOrThrow()
    }

    override fun end(failure: Throwable?, then: Runnable) {
        finish(failure)
        then.run()
    }

    override fun abandon() = finish(CancellationException())

    private suspend fun awaitItem(released: CompletableFuture<Unit>): T {
        if (!granted.isDone) {
            released.exceptionally { refusal -> granted.completeExceptionally(refusal) }
        }
        try {
            return granted.await()
        } catch (gaveUp: Throwable) {
            // An item that has come, or is about to, goes back unused.
            finish(null)
            released.cancel(false)
            throw gaveUp
        }
    }

    private fun finish(failure: Throwable?) {
        if (failure == null) finished.complete(Unit) else finished.completeExceptionally(failure)
    }
}
