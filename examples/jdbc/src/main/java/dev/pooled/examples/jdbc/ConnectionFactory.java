package dev.pooled.examples.jdbc;

import dev.pooled.ItemFactory;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;

/** Makes the connections of two pools, so that a queue of slow writes cannot keep a read waiting for one. */
@Pooled(name = "Read", min = 2, max = 8)
@Pooled(name = "Write", min = 1, max = 2, leaseTimeout = "60s")
public final class ConnectionFactory implements ItemFactory<Connection>, PreparationStrategy<Connection> {
    private static final int CHECK_TIMEOUT_SECONDS = 5;

    private final String url;

    /** Connects to the given JDBC URL. For a database across a network, set the driver's socket timeout in it. */
    public ConnectionFactory(String url) {
        this.url = url;
    }

    @Override
    public Connection create() throws SQLException {
        return DriverManager.getConnection(url);
    }

    /** A connection that is not valid is replaced, as there is no {@code prepare}. */
    @Override
    public boolean isReady(Connection connection) throws SQLException {
        return connection.isValid(CHECK_TIMEOUT_SECONDS);
    }

    /** If your code changes more of a connection, such as its isolation or schema, restore that here too. */
    @Override
    public void reset(Connection connection) throws SQLException {
        if (!connection.getAutoCommit()) {
            connection.rollback(); // first, because turning auto-commit on commits
            connection.setAutoCommit(true);
        }
    }

    @Override
    public boolean isReusableAfter(Throwable failure) {
        return failure instanceof SQLIntegrityConstraintViolationException;
    }

    /** Some drivers commit an open transaction on close, and a connection retired by failed work gets no reset. */
    @Override
    public void destroy(Connection connection) throws SQLException {
        try (connection) {
            if (!connection.isClosed()) {
                reset(connection);
            }
        }
    }
}
