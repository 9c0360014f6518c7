package app.kotlin;

import dev.pooled.Pool;
import dev.pooled.kotlin.PoolsKt;
import kotlin.coroutines.EmptyCoroutineContext;
import kotlinx.coroutines.BuildersKt;

/** Leases an item in a coroutine. It is in Java, so that every build of this project is spared Kotlin's compiler. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws InterruptedException {
        try (Pool<StringBuilder> pool = Pool.builder(() -> new StringBuilder("hello")).build()) {
            String greeting = BuildersKt.<String>runBlocking(
                    EmptyCoroutineContext.INSTANCE,
                    (outer, caller) -> PoolsKt.<StringBuilder, String>withItem(
                            pool, (scope, text, continuation) -> text + " from a coroutine", caller));
            System.out.println(greeting);
        }
    }
}
