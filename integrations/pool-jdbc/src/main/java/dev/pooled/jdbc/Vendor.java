package dev.pooled.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Objects;

/** The drivers for which the pool can do more than JDBC promises. */
enum Vendor {
    POSTGRESQL,
    MARIADB,
    OTHER;

    static Vendor of(Connection connection) {
        try {
            DatabaseMetaData metadata = connection.getMetaData();
            String driver = metadata == null ? "" : Objects.toString(metadata.getDriverName(), "");
            if (driver.contains("PostgreSQL JDBC")) {
                return POSTGRESQL;
            }
            return driver.contains("MariaDB") ? MARIADB : OTHER;
        } catch (SQLException | UnsupportedOperationException unknown) {
            return OTHER;
        }
    }

    /** Whether the driver knows if the server is in a transaction, so that {@link #rollBackAny} is free if it is not. */
    boolean tracksTransactions() {
        return this != OTHER;
    }

    /** Rolls back with auto-commit on, where a holder may have run {@code BEGIN}. */
    void rollBackAny(Connection connection) throws SQLException {
        if (this == POSTGRESQL) {
            // Its driver refuses to roll back otherwise, and switches without asking the server.
            connection.setAutoCommit(false);
            connection.rollback();
            connection.setAutoCommit(true);
        } else if (this == MARIADB) {
            connection.rollback();
        }
    }
}
