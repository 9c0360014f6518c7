package dev.pooled;

import org.jspecify.annotations.Nullable;

/** A pool could not do what was asked. The subclass says why. */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public class PoolException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception without a cause. */
    public PoolException(String message) {
        super(message);
    }

    /** Creates the exception. */
    public PoolException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
