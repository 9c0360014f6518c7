package dev.pooled.jdbc;

import java.sql.SQLNonTransientConnectionException;

/** A connection, or something that it made, was used after {@code close}. */
final class ConnectionClosedException extends SQLNonTransientConnectionException {
    static final String STATE = "08003";
    static final String PREFIX = "The connection is closed. ";

    private static final long serialVersionUID = 1L;

    ConnectionClosedException(String detail) {
        super(PREFIX + detail, STATE);
    }
}
