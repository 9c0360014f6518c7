package dev.pooled;

import org.jspecify.annotations.Nullable;

/**
 * The thread was interrupted while it waited for the pool. Its interrupt flag is still set.
 *
 * <p>An interrupted thread whose item is already there gets that item instead.
 */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public final class LeaseInterruptedException extends PoolException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception without a cause. */
    public LeaseInterruptedException(String message) {
        super(message);
    }

    /** Creates the exception. */
    public LeaseInterruptedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
