package dev.pooled.jdbc;

import java.sql.SQLException;

/**
 * Overrules what the pool makes of a failed call. Whatever it says, the holder keeps the connection until it closes it.
 *
 * <p>The pool reads the SQLStates of the exception, its causes and its next exceptions, and takes the hardest verdict.
 */
@FunctionalInterface
public interface FailureRule {
    /** What becomes of a connection when it is returned, from the mildest to the hardest. */
    enum Verdict {
        /** It is lent again. */
        KEEP,
        /** It is lent again if it passes a check. */
        CHECK,
        /** It is destroyed. */
        RETIRE
    }

    /**
     * Judges a failure of a holder's call, or of the pool's own check. That check passes only on {@code KEEP}.
     *
     * @param usual what the pool would decide
     */
    Verdict judge(SQLException failure, Verdict usual);
}
