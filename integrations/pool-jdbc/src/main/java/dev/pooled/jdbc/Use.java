package dev.pooled.jdbc;

import org.jspecify.annotations.Nullable;

/** What the present holder has done to a connection. The pool orders one holder's writes before the next one's reads. */
final class Use {
    /** Whether anything but {@code close} was called. */
    boolean any;

    /** Whether a call since the last commit or rollback may have begun a transaction. */
    boolean uncommitted;

    /** Whether the holder has one of the driver's own objects, with which it may do anything at any time. */
    boolean unwrapped;

    /** Whether a call failed in a way that may or may not mean a broken connection. */
    boolean doubtful;

    boolean changedNetworkTimeout;

    /** The bits of each {@link Property} that may differ from its first value. */
    int changed;

    /** The read-only flag that the holder set, if any. */
    @Nullable
    Boolean readOnly;

    /** The statements and result sets that the holder did not close. */
    @Nullable
    AutoCloseable leftOpen;

    void clear() {
        any = false;
        uncommitted = false;
        unwrapped = false;
        doubtful = false;
        changedNetworkTimeout = false;
        changed = 0;
        readOnly = null;
        leftOpen = null;
    }
}
