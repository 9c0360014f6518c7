package dev.pooled.engine.core;

import org.jspecify.annotations.Nullable;

/** Something decided under the pool's lock and done after it: waking a thread, starting a hook, completing a future. */
public abstract class Deferred {
    // Guarded by the lock until the action is taken from the outbox, and then the taker's.
    @Nullable
    Deferred next;

    boolean posted;

    /**
     * Does it. If an error cuts that short, it is called again, so doing it twice must be harmless.
     *
     * @param mayUseExecutor whether this thread may call the user's {@code asyncExecutor}, and so perhaps run their
     *     continuations; otherwise nothing that can block may run
     */
    protected abstract void perform(boolean mayUseExecutor);

    static Deferred of(Runnable action) {
        return new Deferred() {
            @Override
            protected void perform(boolean mayUseExecutor) {
                action.run();
            }
        };
    }
}
