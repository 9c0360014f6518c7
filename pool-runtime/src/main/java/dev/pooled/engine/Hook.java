package dev.pooled.engine;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.pooled.DestroyReason;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** User code that runs on a worker, under a timeout. Its errand sends it there. */
abstract sealed class Hook<T> extends Errand implements Runnable permits ReadyingHook, Destruction {
    final PoolEngine<T> pool;

    // Guarded by the pool's lock.
    Role role;

    @Nullable
    Hook<T> previous;

    @Nullable
    Hook<T> next;

    /** The user's method that is running, or null between them. */
    @Nullable
    String step;

    long stepSince;
    long slowAt = Time.NEVER;
    long overdueAt = Time.NEVER;

    /** Why its item is to be destroyed, once that is known. */
    @Nullable
    DestroyReason fate;

    @GuardedBy("this")
    private @Nullable Thread runner;

    Hook(PoolEngine<T> pool, Role role) {
        this.pool = pool;
        this.role = role;
    }

    /** Called under the lock when a step has overrun, while the role is still the old one. */
    abstract void overran(TimeoutException timeout, long now);

    /** Whether the step is a ready check, not {@code create} or {@code destroy}. Asked under the lock. */
    abstract boolean isChecking();

    final synchronized void allowInterrupt() {
        runner = Thread.currentThread();
    }

    /** After this, no interrupt meant for this hook can reach the worker. */
    final synchronized void forbidInterrupt() {
        runner = null;
        Thread.interrupted();
    }

    final synchronized void interrupt() {
        if (runner != null) {
            runner.interrupt();
        }
    }
}
