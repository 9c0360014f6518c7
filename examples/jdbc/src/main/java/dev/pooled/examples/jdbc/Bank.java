package dev.pooled.examples.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** Accounts in a database. It is plain JDBC, and thread-safe. */
public final class Bank {
    private final DataSource database;

    /** Uses the given pool, which the caller closes. */
    public Bank(DataSource database) {
        this.database = database;
    }

    /** Creates the table, with accounts numbered from 1. */
    public void open(int accounts, long balance) throws SQLException {
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE account (id INT PRIMARY KEY, balance BIGINT CHECK (balance >= 0))");
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO account VALUES (?, ?)")) {
                for (int id = 1; id <= accounts; id++) {
                    insert.setInt(1, id);
                    insert.setLong(2, balance);
                    insert.executeUpdate();
                }
            }
        }
    }

    /** Moves the whole amount or nothing. There is no rollback here: the pool does it when the connection is closed. */
    public void transfer(int from, int to, long amount) throws SQLException {
        if (amount <= 0 || from == to) {
            throw new IllegalArgumentException("Cannot move " + amount + " from account " + from + " to " + to);
        }
        try (Connection connection = database.getConnection()) {
            connection.setAutoCommit(false);
            // The lower id first, so that opposite transfers cannot deadlock.
            add(connection, Math.min(from, to), from < to ? -amount : amount);
            add(connection, Math.max(from, to), from < to ? amount : -amount);
            connection.commit();
        }
    }

    /** Returns what one account holds. */
    public long balance(int id) throws SQLException {
        try (Connection connection = database.getConnection();
                PreparedStatement query = connection.prepareStatement("SELECT balance FROM account WHERE id = ?")) {
            query.setInt(1, id);
            try (ResultSet row = query.executeQuery()) {
                if (!row.next()) {
                    throw noAccount(id);
                }
                return row.getLong(1);
            }
        }
    }

    private static void add(Connection connection, int id, long amount) throws SQLException {
        try (PreparedStatement update =
                connection.prepareStatement("UPDATE account SET balance = balance + ? WHERE id = ?")) {
            update.setLong(1, amount);
            update.setInt(2, id);
            if (update.executeUpdate() == 0) {
                throw noAccount(id);
            }
        }
    }

    private static IllegalArgumentException noAccount(int id) {
        return new IllegalArgumentException("There is no account " + id);
    }
}
