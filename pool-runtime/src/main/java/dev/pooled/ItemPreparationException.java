package dev.pooled;

import org.jspecify.annotations.Nullable;

/** A new item could not be made ready, and the pool has no other item to offer. */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public final class ItemPreparationException extends PoolException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception without a cause. */
    public ItemPreparationException(String message) {
        super(message);
    }

    /** Creates the exception. */
    public ItemPreparationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
