package app.jdbc;

import dev.pooled.jdbc.PooledDataSource;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Runs one query through a data source that finds its driver by URL. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws SQLException {
        try (var database = new PooledDataSource()) {
            database.setUrl("jdbc:h2:mem:");
            try (Connection connection = database.getConnection();
                    Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery("select 6 * 7")) {
                rows.next();
                System.out.println(rows.getInt(1) + " over " + database.stats().leased() + " connection");
            }
        }
    }
}
