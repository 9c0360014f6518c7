package dev.pooled;

import org.jspecify.annotations.Nullable;

/** {@code maxWaiters} callers are waiting already. */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public final class TooManyWaitersException extends PoolException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception without a cause. */
    public TooManyWaitersException(String message) {
        super(message);
    }

    /** Creates the exception. */
    public TooManyWaitersException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
