package dev.pooled.engine;

import org.jspecify.annotations.Nullable;

/** Something decided under the pool's lock and done after it: waking a thread, starting a hook, completing a future. */
abstract class Errand {
    @Nullable
    Errand nextErrand;

    /**
     * Does it, without throwing.
     *
     * @param mayUseExecutor whether this thread may call the user's {@code asyncExecutor}, and so perhaps run their
     *     continuations; otherwise nothing that can block may run
     */
    abstract void perform(boolean mayUseExecutor);

    static Errand of(Runnable action) {
        return new Errand() {
            @Override
            void perform(boolean mayUseExecutor) {
                action.run();
            }
        };
    }
}
