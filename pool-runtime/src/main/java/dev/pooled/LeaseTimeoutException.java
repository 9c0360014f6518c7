package dev.pooled;

import org.jspecify.annotations.Nullable;

/**
 * No item came in time. The cause, if any, is why new items cannot be made.
 *
 * <p>The counts in the message cover every place under {@code max}. Without metrics, the pool does not time each
 * lease, so the oldest may be much older than the message says. Virtual threads appear by number.
 */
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
