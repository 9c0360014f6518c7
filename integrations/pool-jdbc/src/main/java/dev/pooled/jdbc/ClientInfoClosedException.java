package dev.pooled.jdbc;

import java.sql.SQLClientInfoException;
import java.util.Map;

/** A {@link ConnectionClosedException} for {@code setClientInfo}, which may throw no other kind. */
final class ClientInfoClosedException extends SQLClientInfoException {
    private static final long serialVersionUID = 1L;

    ClientInfoClosedException(String detail) {
        super(ConnectionClosedException.PREFIX + detail, ConnectionClosedException.STATE, Map.of());
    }
}
