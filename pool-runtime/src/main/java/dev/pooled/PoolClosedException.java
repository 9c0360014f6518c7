package dev.pooled;

import org.jspecify.annotations.Nullable;

/** The pool is closed. */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public final class PoolClosedException extends PoolException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception without a cause. */
    public PoolClosedException(String message) {
        super(message);
    }

    /** Creates the exception. */
    public PoolClosedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
