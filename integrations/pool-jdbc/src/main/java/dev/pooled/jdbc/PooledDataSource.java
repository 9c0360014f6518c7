package dev.pooled.jdbc;

import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.PoolException;
import dev.pooled.PoolStats;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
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
 * <p>A MySQL or MariaDB session cannot go back to having no database. If the URL names none and a holder calls
 * {@code setCatalog}, the next holder finds {@code information_schema} selected. A connection with an unfinished
 * PostgreSQL {@code COPY} is destroyed, once its reset has overrun {@code preparationTimeout}.
 *
 * <p>{@code unwrap} on a connection gives the driver's own, even for {@code Connection.class}. After that, the pool
 * always rolls back and compares every property. Do not close the unwrapped object, or keep it after {@code close}.
 *
 * <p>{@code close} and {@code abort}, from any thread, cancel a query that is running. {@code abort} ends the loan at
 * once. One of the pool's workers then cancels, aborts and destroys the connection, so the executor is not used.
 *
 * <h2>What a holder may keep</h2>
 *
 * <p>Until {@code close}, any of these can be passed back to the driver. Afterwards:
 *
 * <ul>
 *   <li>Statements, result sets, metadata, and a {@code Blob}, {@code Clob}, {@code NClob} or {@code SQLXML} throw
 *       {@code SQLException}. Their streams, readers and writers throw {@code IOException}. All are wrappers, which
 *       cannot be cast to a driver's class.
 *   <li>A blob or clob of MySQL or MariaDB, and PostgreSQL's {@code SQLXML}, still work, since they are all in memory.
 *   <li>An {@code Array} is a copy. It can still be read, apart from {@code getResultSet}, and bound on PostgreSQL and
 *       H2.
 *   <li>A {@code Struct} or {@code Ref} is the driver's own, and may use the connection while it has another holder.
 * </ul>
 *
 * <h2>Timeouts</h2>
 *
 * <p>Checks, resets and closes run under a network timeout of {@code preparationTimeout}, and a connection that
 * overruns it is aborted. That needs a driver with {@code setNetworkTimeout} or {@code abort}, and H2 has neither. A
 * connect that hangs counts towards {@code max} until the driver gives up. So {@code creationTimeout} is passed on,
 * unless the driver's own timeout is set:
 *
 * <ul>
 *   <li>With a URL, it is {@code loginTimeout} for PostgreSQL and SQL Server, and {@code connectTimeout} for MariaDB
 *       and MySQL. For Oracle it is {@code oracle.jdbc.loginTimeout}, {@code oracle.net.CONNECT_TIMEOUT} and
 *       {@code oracle.net.OUTBOUND_CONNECT_TIMEOUT}. Other drivers get nothing.
 *   <li>A driver's {@code DataSource} gets {@code setLoginTimeout}. On those of MariaDB and SQL Server, 30 s counts as
 *       not set, since that is their default. MySQL's ignores it, so a copy gets the properties instead.
 *   <li>MySQL also gets {@code socketTimeout} during the login, except with several hosts or with your own subclass of
 *       its {@code DataSource}. Set that yourself there.
 * </ul>
 *
 * <h2>Logins</h2>
 *
 * <p>A server that is slow to refuse a login looks silent, and gets one more login for each 1.5 s of that.
 *
 * <p>Passwords are masked in exceptions and in the log. One that equals the user's name, or another part of the URL, is
 * masked only where it stands as a password, since a mask in place of the name would give it away.
 */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public class PooledDataSource extends DataSourceSettings implements DataSource, PoolOwner, AutoCloseable {
    private static final String UNSUPPORTED = "0A000";

    @SuppressWarnings("this-escape") // It reads the settings only when it starts the pool.
    private final Startup startup = new Startup(this);

    private final Loans loans = new Loans(startup, logins);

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
        var unused = startup.start();
    }

    /**
     * Lends a connection within {@code leaseTimeout}. While the database is unreachable it waits, and on a refused login
     * it fails at once.
     *
     * <p>If this starts the pool, it waits for its own connection alone. The rest of {@code min} follow in the background.
     *
     * <p>If connecting failed, the exception has the driver's SQLState and code. An interrupted thread gets an idle
     * connection, but does not wait for another: it gets a plain {@code SQLException}. Its flag stays set.
     *
     * @throws java.sql.SQLTransientConnectionException if none came in time, too many callers wait, or all holders are
     *     deadlocked in waiting for another
     * @throws java.sql.SQLInvalidAuthorizationSpecException if the login is refused
     * @throws SQLNonTransientConnectionException if the pool is closed, or cannot connect for another lasting reason
     */
    @Override
    public Connection getConnection() throws SQLException {
        return loans.lend(loginTimeout());
    }

    /**
     * Like {@link #getConnection()}, without blocking. The future fails with the same exceptions.
     *
     * <p>The request is given up as that of {@link Pool#leaseAsync()} is: when the future, or every stage derived from
     * it, is cancelled, times out, or is waited for in vain with {@code get}. A connection that is dropped before its
     * first use goes back once the garbage collector has found it.
     *
     * <p>The connection's own methods block, {@code close} too. Its first call runs {@code onBorrow}.
     */
    public CompletableFuture<Connection> getConnectionAsync() {
        return loans.lendAsync(loginTimeout());
    }

    private @Nullable Duration loginTimeout() {
        int seconds = loginTimeoutSeconds;
        return seconds == 0 ? null : Duration.ofSeconds(seconds);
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
        return startup.start();
    }

    @Override
    public boolean isStarted() {
        return startup.running() != null;
    }

    /** Takes a snapshot of the pool, and starts it if need be. */
    public PoolStats stats() {
        return pool().stats();
    }

    /**
     * Changes the pool's options as {@link Pool#reconfigure} does, and starts it if need be.
     *
     * @throws IllegalArgumentException naming an option that is unknown, has a bad value or cannot change
     */
    public void reconfigure(Map<String, String> settings) {
        pool().reconfigure(settings);
    }

    /**
     * Retires every connection, as {@link Pool#clear} does: idle ones now, and the others when they come back. A
     * refused login is tried again at once.
     */
    public void clear() {
        var unused = logins.forgetRefusal();
        Pool<?> running = startup.running();
        if (running != null) {
            running.clear();
        }
    }

    /**
     * Changes the user and the password in one step. A running pool first tries them on a connection of their own,
     * which it also sets up and checks. If that works and the user is another, the old user's connections are retired.
     * If the database cannot be reached, the change is made and retires nothing.
     *
     * @throws SQLException if the database refuses them; the old login and its connections then stay in use
     */
    public void changeLogin(@Nullable String username, @Nullable String password) throws SQLException {
        Credentials next = new Credentials(clean(username), password);
        Pool<?> running = startup.running();
        boolean retire = running != null && isAccepted(next) && !Objects.equals(next.username(), getUsername());
        login(next);
        if (running != null && retire) {
            var unused = running.clearAsync();
        }
    }

    private boolean isAccepted(Credentials next) throws SQLException {

        try {
            startup.factory.tryOut(next);
            return true;
        } catch (SQLException | RuntimeException failure) {
            Exception masked = new Secrets(url, driverProperties, next).hideIn(failure);
            if (logins.judge(masked, false) == ConnectRule.Verdict.WAIT) {
                return false;
            }
            throw masked instanceof SQLException refusal ? refusal : new SQLException(masked);
        }
    }

    @Override
    void credentialsChanged() {
        Pool<?> running = startup.running();
        // Clearing also ends the pool's own pause after a failure, and costs an empty pool nothing.
        if (logins.forgetRefusal()
                && running != null
                && running.stats().leased() + running.stats().available() == 0) {
            var unused = running.clearAsync();
        }
    }

    @Override
    void settingsChanged() {
        logins.haveWorked = false;
        var unusedRefusal = logins.forgetRefusal();
        Pool<?> running = startup.running();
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
        startup.close();
    }

    /** Says whether this or its pool has been closed. */
    public boolean isClosed() {
        return startup.isClosed();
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
    public <T> T unwrap(@Nullable Class<T> type) throws SQLException {
        if (type == null) {
            throw new SQLException("unwrap needs a type, but got null", "HY009");
        }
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
    public boolean isWrapperFor(@Nullable Class<?> type) throws SQLException {
        DataSource inner = source;
        return type != null
                && (type.isInstance(this) || (inner != null && (type.isInstance(inner) || inner.isWrapperFor(type))));
    }

    /** Names the pool. It shows neither the URL nor the credentials. */
    @Override
    public String toString() {
        Pool<?> running = startup.running();
        return "PooledDataSource[" + (running == null ? "not started" : running.id()) + "]";
    }
}
