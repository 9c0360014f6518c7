package dev.pooled.jdbc;

import dev.pooled.ItemFactory;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Opens and sets up connections. The annotation generates what holders get: the client, with its guarded objects. */
@Pooled(throwsWhenClosed = {ConnectionClosedException.class, ClientInfoClosedException.class})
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
        try {
            return setUpOrClose(Objects.requireNonNull(connector.open(credentials), "The DataSource returned null"));
        } catch (SQLException | RuntimeException failure) {
            throw new Secrets(settings.url, settings.driverProperties, credentials).hideIn(failure);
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
        return new PhysicalConnection(
                connection, new Upkeep(connection, settings, timeouts, networkTimeout, vendor, initial, autoCommit));
    }

    private void applySettings(Connection connection) throws SQLException {
        write(connection, Property.ISOLATION, settings.isolation);
        write(connection, Property.CATALOG, settings.catalog);
        write(connection, Property.SCHEMA, settings.schema);
        String initSql = settings.initSql;
        if (initSql != null) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(initSql);
            }
        }
        // Last, because the SQL above may write.
        write(connection, Property.READ_ONLY, settings.readOnly);
    }

    private static <V> void write(Connection connection, Property<V> property, @Nullable V value) throws SQLException {
        if (value != null) {
            property.writer().write(connection, value);
        }
    }

    @Override
    public boolean isReady(PhysicalConnection connection) throws SQLException {
        connection.upkeep.check();
        return true;
    }

    @Override
    public void reset(PhysicalConnection connection) throws Exception {
        connection.endLease();
    }

    @Override
    public void destroy(PhysicalConnection connection) throws SQLException {
        connection.upkeep.close();
    }

    @Override
    public void abort(PhysicalConnection connection) throws SQLException {
        connection.target().abort(Runnable::run);
    }

    @Override
    public boolean isWorthRetrying(Throwable creationFailure) {
        return Failures.mayPass(creationFailure);
    }
}
