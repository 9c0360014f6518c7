package dev.pooled.jdbc;

import dev.pooled.Lease;
import dev.pooled.LeaseInterruptedException;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.PoolClosedException;
import dev.pooled.PoolException;
import dev.pooled.PoolStats;
import dev.pooled.support.ClientLease;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A {@code DataSource} that pools its connections. It is safe for any thread.
 *
 * <p>Closing a connection closes its statements, rolls back its transaction, restores what the holder changed, and gives
 * it back. By default there are at most 10. One is checked before it is lent if its last check is 500 ms old, and every
 * 2 minutes while idle. It is replaced after 30 minutes.
 *
 * <h2>Returning a connection</h2>
 *
 * <p>The pool restores auto-commit, read-only, isolation, holdability, catalog, schema, client info, type map and
 * network timeout. On PostgreSQL, the schema means the whole search path. It then clears the warnings and calls
 * {@code endRequest}. A connection that was left as it was found costs no call to the server. One that cannot be put
 * back as it was, as after a sharding key, is destroyed.
 *
 * <p>A transaction that SQL began while auto-commit was on is rolled back with the drivers of PostgreSQL, MariaDB and
 * H2. JDBC gives no way to see one with others.
 *
 * <p>After {@code unwrap} to a driver's class, the pool always rolls back and compares every property. Do not keep the
 * unwrapped object after {@code close}. Statements, result sets and metadata throw {@code SQLException} from then on.
 * A {@code Blob}, {@code Clob}, {@code Array} or {@code SQLXML} is the driver's own, and is not watched.
 * {@code abort}, from any thread, ends the loan and destroys the connection.
 *
 * <h2>Timeouts</h2>
 *
 * <p>Checks, resets and closes run under a network timeout of {@code preparationTimeout}, and a connection that
 * overruns it is aborted. That needs a driver with {@code setNetworkTimeout} or {@code abort}, and H2 has neither. A
 * connect that hangs counts towards {@code max} until the driver gives up. So {@code creationTimeout} is passed as the
 * login timeout to a driver's {@code DataSource}, and to PostgreSQL's driver.
 */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public class PooledDataSource extends DataSourceSettings implements DataSource, PoolOwner, AutoCloseable {
    private static final String UNSUPPORTED = "0A000";

    /** Not a monitor, because starting may block a virtual thread. */
    private final ReentrantLock starting = new ReentrantLock();

    private volatile @Nullable Pool<PhysicalConnection> pool;
    private volatile @Nullable PoolException startFailure;
    private volatile boolean closed;
    private volatile int loginTimeoutSeconds;
    private volatile @Nullable PrintWriter logWriter;

    /** Makes one to configure with setters, from {@link #setUrl} on. The pool starts on first use. */
    public PooledDataSource() {}

    /** Pools the connections of a driver's own {@code DataSource}. The pool starts on first use. */
    public PooledDataSource(DataSource driverDataSource) {
        source = Objects.requireNonNull(driverDataSource, "driverDataSource");
    }

    /**
     * Pools the connections of a driver's own {@code DataSource}, and starts the pool with these options.
     *
     * @throws IllegalArgumentException naming a bad option
     * @throws PoolException if {@code min} connections cannot be opened
     */
    @SuppressWarnings("this-escape") // The pool reads only the settings, which are in place.
    public PooledDataSource(DataSource driverDataSource, Consumer<? super PoolBuilder<?>> customizer) {
        this(driverDataSource);
        super.configurePool(customizer);
        var unused = start();
    }

    /**
     * Lends a connection within {@code leaseTimeout}. While the database is unreachable it waits, and on a refused login
     * it fails at once.
     *
     * <p>If connecting failed, the exception has the driver's SQLState and code. An interrupted thread gets a plain
     * {@code SQLException}, and its flag stays set.
     *
     * @throws java.sql.SQLTransientConnectionException if none came in time, or too many callers wait
     * @throws java.sql.SQLInvalidAuthorizationSpecException if the login is refused
     * @throws SQLNonTransientConnectionException if the pool is closed, or cannot connect for another lasting reason
     */
    @Override
    public Connection getConnection() throws SQLException {
        Lease<PhysicalConnection> lease = lease();
        try {
            Connection connection = new PhysicalConnectionClient(ClientLease.of(lease));
            lease.get().beginLease(connection);
            return connection;
        } catch (Throwable failure) {
            lease.invalidate();
            throw failure;
        }
    }

    private Lease<PhysicalConnection> lease() throws SQLException {
        try {
            Pool<PhysicalConnection> running = pool;
            if (running == null) {
                running = startForCaller();
            }
            int seconds = loginTimeoutSeconds;
            return seconds == 0 ? running.lease() : running.lease(Duration.ofSeconds(seconds));
        } catch (PoolException refusal) {
            throw Refusals.toSql(refusal);
        }
    }

    private Pool<PhysicalConnection> startForCaller() throws SQLException {
        try {
            return start();
        } catch (IllegalArgumentException badOption) {
            throw new SQLNonTransientConnectionException(badOption.getMessage(), "08001", badOption);
        }
    }

    private Pool<PhysicalConnection> start() {
        PoolException earlier = startFailure;
        starting.lock();
        try {
            Pool<PhysicalConnection> running = pool;
            if (running == null) {
                PoolException latest = startFailure;
                // Otherwise each caller in turn would wait for a start of its own.
                if (latest != null && !latest.equals(earlier)) {
                    throw latest;
                }
                running = build();
                pool = running;
            }
            return running;
        } catch (PoolException failure) {
            startFailure = failure instanceof LeaseInterruptedException ? null : failure;
            throw failure;
        } finally {
            starting.unlock();
        }
    }

    private Pool<PhysicalConnection> build() {
        if (closed) {
            throw new PoolClosedException("The data source is closed");
        }
        Timeouts timeouts = new Timeouts();
        PoolBuilder<PhysicalConnection> builder = Pool.builder(new ConnectionFactory(this, timeouts));
        applyTo(builder);
        Pool<PhysicalConnection> built = builder.build();
        timeouts.follow(built.options());
        return built;
    }

    /** Not supported, since all connections of a pool have one user. */
    @Override
    public Connection getConnection(String username, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException(
                "All connections of a pool have one user. Call setUsername and setPassword, or use a pool for each user",
                UNSUPPORTED);
    }

    @Override
    public Pool<?> pool() {
        Pool<?> running = pool;
        return running == null ? start() : running;
    }

    @Override
    public boolean isStarted() {
        return pool != null;
    }

    /** Takes a snapshot of the pool, and starts it if need be. */
    public PoolStats stats() {
        return pool().stats();
    }

    /** Retires every connection, as {@link Pool#clear} does: idle ones now, and the others when they come back. */
    public void clear() {
        Pool<?> running = pool;
        if (running != null) {
            running.clear();
        }
    }

    @Override
    void settingsChanged() {
        Pool<?> running = pool;
        if (running != null) {
            var unused = running.clearAsync();
        }
    }

    /**
     * Fails all waiting callers, closes the idle connections, and gives holders {@code closeTimeout} to finish. A connection
     * that is held for longer goes on working, and is rolled back and closed when it comes back.
     */
    @Override
    public void close() {
        starting.lock();
        try {
            closed = true;
        } finally {
            starting.unlock();
        }
        Pool<?> running = pool;
        if (running != null) {
            running.close();
        }
    }

    /** Says whether this or its pool has been closed. */
    public boolean isClosed() {
        Pool<?> running = pool;
        return closed || (running != null && running.isClosed());
    }

    /** Bounds {@link #getConnection()} by this many seconds, in place of {@code leaseTimeout}. Zero undoes it. */
    @Override
    public void setLoginTimeout(int seconds) throws SQLException {
        if (seconds < 0) {
            throw new SQLException("loginTimeout must not be negative, but is " + seconds, "HY024");
        }
        loginTimeoutSeconds = seconds;
    }

    @Override
    public int getLoginTimeout() {
        return loginTimeoutSeconds;
    }

    /** Keeps the writer for {@link #getLogWriter}. The pool itself logs through {@code System.Logger}. */
    @Override
    public void setLogWriter(@Nullable PrintWriter writer) {
        logWriter = writer;
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    /** Not supported, since the pool logs through {@code System.Logger}. */
    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException("The pool logs through System.Logger", UNSUPPORTED);
    }

    /** Returns this if it is of the type, and otherwise what the driver's {@code DataSource} has of it. */
    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        DataSource inner = source;
        if (type.isInstance(this)) {
            return type.cast(this);
        }
        if (inner == null) {
            throw new SQLException("This data source is no wrapper for " + type.getName());
        }
        return type.isInstance(inner) ? type.cast(inner) : inner.unwrap(type);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) throws SQLException {
        DataSource inner = source;
        return type.isInstance(this) || (inner != null && (type.isInstance(inner) || inner.isWrapperFor(type)));
    }

    /** Names the pool. It shows neither the URL nor the credentials. */
    @Override
    public String toString() {
        Pool<?> running = pool;
        return "PooledDataSource[" + (running == null ? "not started" : running.id()) + "]";
    }
}
