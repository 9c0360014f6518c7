package dev.pooled.support;

import org.jspecify.annotations.Nullable;

/** Whoever holds an item for the stage behind a {@link StageRelay}. */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public interface StageHolder {
    /** The stage has ended. The holder lets go of the item, and then runs {@code then}. */
    void end(@Nullable Throwable failure, Runnable then);

    /** The caller has given up on work that may run on. */
    void abandon();
}
