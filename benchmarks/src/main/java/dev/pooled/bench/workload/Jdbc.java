package dev.pooled.bench.workload;

import dev.pooled.bench.contender.JdbcContender;
import dev.pooled.bench.item.PostgresServer;
import dev.pooled.jdbc.PooledDataSource;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** {@code PooledDataSource} beside other JDBC pools, on a stub driver or on PostgreSQL. */
@State(Scope.Benchmark)
public class Jdbc {
    @Param("POOLED")
    public JdbcContender contender;

    @Param("false")
    public boolean metrics;

    @Param("false")
    public boolean postgres;

    /** One further option, for Pooled alone. */
    @Param("")
    public String option;

    private final MeterRegistry registry = new SimpleMeterRegistry();
    private @Nullable PostgresServer server;
    private DataSource pool;

    /** A connection that one thread keeps. */
    @State(Scope.Thread)
    public static class Held {
        private Connection connection;

        @Setup
        public void take(Jdbc jdbc) throws SQLException {
            connection = jdbc.pool.getConnection();
        }

        @TearDown
        public void give() throws SQLException {
            connection.close();
        }
    }

    @Setup
    public void open() throws Exception {
        server = postgres ? new PostgresServer() : null;
        pool = contender.open(server == null ? null : server.url(), metrics ? registry : null);
        if (!option.isEmpty()) {
            ((PooledDataSource) pool).pool().reconfigure(Api.setting(option));
        }
    }

    @TearDown
    public void close() throws Exception {
        boolean metered = !registry.getMeters().isEmpty();
        ((AutoCloseable) pool).close();
        if (server != null) {
            server.stop();
        }
        if (metered != metrics) {
            throw new IllegalStateException("Meters were " + (metered ? "" : "not ") + "registered");
        }
    }

    /** Returns the connection, since in a real program it is passed on and the JIT cannot do away with it. */
    @Benchmark
    public Connection getAndClose() throws SQLException {
        Connection connection = pool.getConnection();
        connection.close();
        return connection;
    }

    @Benchmark
    public boolean statement(Held held) throws SQLException {
        return execute(held.connection);
    }

    @Benchmark
    public boolean getAndStatement() throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return execute(connection);
        }
    }

    private static boolean execute(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("UPDATE item SET sold = true")) {
            return statement.execute();
        }
    }

    @Benchmark
    public int query() throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement query = connection.prepareStatement("SELECT ? + 1")) {
            query.setInt(1, 41);
            try (ResultSet row = query.executeQuery()) {
                if (!row.next() || row.getInt(1) != 42) {
                    throw new IllegalStateException("The query gave a wrong answer");
                }
                return row.getInt(1);
            }
        }
    }
}
