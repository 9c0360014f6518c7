package dev.pooled.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** Work that the pool does on a connection, such as setting or clearing a session variable. */
@FunctionalInterface
public interface ConnectionHook {
    /** Does the work. It must not close or keep the connection. If it throws, the connection is destroyed. */
    void run(Connection connection) throws SQLException;
}
