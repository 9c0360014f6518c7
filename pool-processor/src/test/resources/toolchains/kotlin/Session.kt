package talk

import java.io.IOException
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.suspendCancellableCoroutine
import kotlinx.coroutines.yield
import kotlin.coroutines.Continuation

interface Asker {
    suspend fun ask(question: String): String

    @Throws(IOException::class)
    suspend fun answer(reply: CompletableDeferred<String>): String

    suspend fun park(onParked: (Continuation<Int>) -> Unit): Int

    suspend fun now(): Int
}

interface Cursor {
    suspend fun next(): String
}

interface Talk : Asker {
    suspend fun begin(): Talk

    suspend fun cursor(): Cursor
}

interface Closer {
    suspend fun close()
}

class Session : Talk {
    private var pending = ""

    override suspend fun ask(question: String): String {
        pending = question
        yield()
        return "answer to $pending"
    }

    override suspend fun answer(reply: CompletableDeferred<String>) = reply.await()

    // A tail call, so the continuation that is resumed is the pool's own.
    override suspend fun park(onParked: (Continuation<Int>) -> Unit): Int = suspendCancellableCoroutine(onParked)

    override suspend fun now() = 1

    override suspend fun begin(): Talk = also { yield() }

    override suspend fun cursor(): Cursor {
        yield()
        return object : Cursor {
            override suspend fun next(): String {
                yield()
                error("broken")
            }
        }
    }
}
