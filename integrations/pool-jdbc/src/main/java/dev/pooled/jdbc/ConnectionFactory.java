package dev.pooled.jdbc;

import dev.pooled.ItemFactory;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Statement;
import java.util.Objects;

/** Opens and sets up connections. The annotation generates what holders get: the client, with its guarded objects. */
@Pooled(
        guard = {
            Statement.class,
            ResultSet.class,
            DatabaseMetaData.class,
            ResultSetMetaData.class,
            ParameterMetaData.class,
            Blob.class,
            Clob.class,
            SQLXML.class,
            Array.class
        },
        throwsWhenClosed = {
            ConnectionClosedException.class,
            ClientInfoClosedException.class,
            StreamClosedException.class
        })
final class ConnectionFactory implements ItemFactory<PhysicalConnection>, PreparationStrategy<PhysicalConnection> {
    private final DataSourceSettings settings;
    private final Timeouts timeouts;
    private final Connector connector;

    ConnectionFactory(DataSourceSettings settings, Timeouts timeouts) {
        this.settings = settings;
        this.timeouts = timeouts;
        this.connector = new Connector(settings, timeouts);
    }

    @Override
    public PhysicalConnection create() throws Exception {
        Credentials credentials = settings.credentialsForNewConnection();
        Logins logins = settings.logins;
        logins.requireTurn(credentials, System.nanoTime());
        try {
            PhysicalConnection connection = setUpOrClose(connector.open(credentials));
            var unused = logins.forgetRefusal();
            return connection;
        } catch (SQLException | RuntimeException failure) {
            Exception masked = new Secrets(settings.url, settings.driverProperties, credentials).hideIn(failure);
            logins.failed(credentials, masked, System.nanoTime());
            throw masked;
        }
    }

    /** Opens, sets up, checks and closes a connection that is none of the pool's. */
    void tryOut(Credentials credentials) throws SQLException {
        Upkeep upkeep = setUpOrClose(connector.open(credentials)).upkeep;
        try {
            upkeep.check();
        } finally {
            try {
                upkeep.close();
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private PhysicalConnection setUpOrClose(Connection connection) throws SQLException {
        try {
            return setUp(connection);
        } catch (Throwable failure) {
            try (connection) {
                throw failure;
            }
        }
    }

    private PhysicalConnection setUp(Connection connection) throws SQLException {
        NetworkTimeout networkTimeout = new NetworkTimeout(connection);
        networkTimeout.limitTo(timeouts.creationMillis());
        boolean driversAutoCommit = connection.getAutoCommit();
        // So that no transaction stays open, and no holder's rollback undoes a setting.
        if (!driversAutoCommit) {
            connection.setAutoCommit(true);
        }
        applySettings(connection);
        Vendor vendor = Vendor.of(connection);
        InitialState initial = new InitialState(connection, vendor);
        boolean autoCommit = Objects.requireNonNullElse(settings.autoCommit, driversAutoCommit);
        if (connection.getAutoCommit() != autoCommit) {
            connection.setAutoCommit(autoCommit);
        }
        connection.clearWarnings();
        networkTimeout.restore();
        return PhysicalConnection.of(
                connection,
                new Upkeep(connection, settings, timeouts, networkTimeout, vendor, initial, autoCommit),
                settings);
    }

    private void applySettings(Connection connection) throws SQLException {
        Integer isolation = settings.isolation;
        if (isolation != null) {
            connection.setTransactionIsolation(isolation);
        }
        String catalog = settings.catalog;
        if (catalog != null) {
            connection.setCatalog(catalog);
        }
        String schema = settings.schema;
        if (schema != null) {
            connection.setSchema(schema);
        }
        String initSql = settings.initSql;
        if (initSql != null) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(initSql);
            }
        }
        // Last, because the SQL above may write.
        Boolean readOnly = settings.readOnly;
        if (readOnly != null) {
            connection.setReadOnly(readOnly);
        }
    }

    @Override
    public boolean isReady(PhysicalConnection connection) throws SQLException {
        connection.upkeep.check();
        settings.logins.haveWorked = true;
        return true;
    }

    @Override
    public void reset(PhysicalConnection connection) throws Exception {
        connection.endLease();
    }

    @Override
    public void destroy(PhysicalConnection connection) throws SQLException, InterruptedException {
        connection.upkeep.close();
    }

    @Override
    public void abort(PhysicalConnection connection) throws InterruptedException {
        connection.upkeep.breaker.breakOff();
    }

    @Override
    public boolean isWorthRetrying(Throwable creationFailure) {
        return settings.logins.judge(creationFailure) == ConnectRule.Verdict.WAIT;
    }
}
