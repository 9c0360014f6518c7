package dev.pooled.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** Bounds the pool's own calls on a connection, if its driver can. Otherwise only {@code abort} can end them. */
final class NetworkTimeout {
    private static final int UNSUPPORTED = -1;

    private final Connection connection;
    private final int initialMillis;

    NetworkTimeout(Connection connection) {
        this.connection = connection;
        this.initialMillis = probe(connection);
    }

    private static int probe(Connection connection) {
        try {
            int millis = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, millis);
            return millis;
        } catch (SQLException | UnsupportedOperationException | AbstractMethodError unsupported) {
            return UNSUPPORTED;
        }
    }

    /** Lets no read take longer than this, or than the driver's own timeout if that is shorter. Zero is no limit. */
    void limitTo(int millis) throws SQLException {
        set(initialMillis > 0 && (millis == 0 || initialMillis < millis) ? initialMillis : millis);
    }

    void restore() throws SQLException {
        set(initialMillis);
    }

    private void set(int millis) throws SQLException {
        if (initialMillis != UNSUPPORTED) {
            // On this thread, because some drivers make the change itself through the executor.
            connection.setNetworkTimeout(Runnable::run, millis);
        }
    }
}
