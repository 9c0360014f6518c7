package dev.pooled;

import org.jspecify.annotations.Nullable;

/** No item came in time. The cause, if any, is why new items cannot be made. */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public final class LeaseTimeoutException extends PoolException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception without a cause. */
    public LeaseTimeoutException(String message) {
        super(message);
    }

    /** Creates the exception. */
    public LeaseTimeoutException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
