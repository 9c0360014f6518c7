package dev.pooled.jdbc;

import dev.pooled.LeaseInterruptedException;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.PoolClosedException;
import dev.pooled.PoolException;
import dev.pooled.TooManyWaitersException;
import java.sql.SQLException;
import java.sql.SQLInvalidAuthorizationSpecException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientConnectionException;
import java.util.Optional;

/** Turns the pool's refusal to lend into JDBC's terms. */
final class Refusals {
    private static final String CANNOT_CONNECT = "08001";
    private static final String CANCELLED = "HY008";

    private Refusals() {}

    /** Returns a new exception with the driver's state and code. The driver's own is shared by all who waited. */
    static SQLException toSql(PoolException refusal) {
        String message = refusal.getMessage();
        if (refusal instanceof LeaseInterruptedException) {
            return new SQLException(message, CANCELLED, refusal);
        }
        if (refusal instanceof PoolClosedException) {
            return new SQLNonTransientConnectionException(message, ConnectionClosedException.STATE, refusal);
        }
        Optional<SQLException> ofDriver = Failures.sqlLinks(Failures.chainOf(refusal))
                .filter(link -> link.getSQLState() != null)
                .findFirst();
        String state = ofDriver.map(SQLException::getSQLState).orElse(CANNOT_CONNECT);
        int code = ofDriver.map(SQLException::getErrorCode).orElse(0);
        if (refusal instanceof LeaseTimeoutException
                || refusal instanceof TooManyWaitersException
                || Failures.mayPass(refusal)) {
            return new SQLTransientConnectionException(message, state, code, refusal);
        }
        return ofDriver.filter(Failures::isBadLogin).isPresent()
                ? new SQLInvalidAuthorizationSpecException(message, state, code, refusal)
                : new SQLNonTransientConnectionException(message, state, code, refusal);
    }
}
