package dev.pooled;

import org.jspecify.annotations.Nullable;

/** {@link ItemFactory#create} failed, and the pool has no other item to offer. */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public final class ItemCreationException extends PoolException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception without a cause. */
    public ItemCreationException(String message) {
        super(message);
    }

    /** Creates the exception. */
    public ItemCreationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
