package dev.pooled.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** Runs SQL in one line. */
final class Sql {
    private Sql() {}

    static void run(Connection connection, String... commands) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String command : commands) {
                statement.execute(command);
            }
        }
    }

    static void insert(Connection connection, int id) throws SQLException {
        run(connection, "INSERT INTO item VALUES (" + id + ")");
    }

    static String value(Connection connection, String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            return row.next() ? row.getString(1) : null;
        }
    }

    static String value(DataSource source, String query) throws SQLException {
        try (Connection connection = source.getConnection()) {
            return value(connection, query);
        }
    }

    /** On a pool of one, this also waits until a retired connection has been replaced. */
    static long connectionsOpened(PooledDataSource pool) throws SQLException {
        pool.getConnection().close();
        return pool.stats().totalCreated();
    }
}
