package dev.pooled.jdbc;

import java.sql.Driver;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link PooledDataSource} opens and sets up its connections. Null or blank text leaves a setting to the driver.
 *
 * <p>New credentials apply to new connections, and the old ones stay until {@code clear()}. Any other setter, called on a
 * running pool, retires every connection as {@code clear()} does.
 */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public abstract class DataSourceSettings extends PoolSettings {
    /** Enough for a URL that holds a chain of certificates. */
    private static final int LONGEST_URL = 65_536;

    volatile @Nullable DataSource source;
    volatile @Nullable String url;
    volatile @Nullable Driver driver;
    volatile Map<String, String> driverProperties = Map.of();
    volatile @Nullable Boolean autoCommit;
    volatile @Nullable Boolean readOnly;
    volatile @Nullable Integer isolation;
    volatile @Nullable String catalog;
    volatile @Nullable String schema;
    volatile @Nullable String initSql;
    volatile @Nullable String checkSql;
    volatile @Nullable ConnectionHook onBorrow;
    volatile @Nullable ConnectionHook onReturn;
    volatile @Nullable ConnectionHook onBegin;
    volatile @Nullable FailureRule failureRule;
    final Logins logins = new Logins();

    /** One value, so that no connection is opened with half of a change. */
    private final AtomicReference<Credentials> login = new AtomicReference<>(new Credentials(null, null));

    private volatile @Nullable Callable<Credentials> credentials;

    DataSourceSettings() {}

    /** Sees to it that no connection with the old settings is lent again. */
    abstract void settingsChanged();

    /** Sees to it that a refusal of the old credentials does not hold back the new. */
    abstract void credentialsChanged();

    Credentials credentialsForNewConnection() throws Exception {
        Callable<Credentials> supplier = credentials;
        return supplier == null
                ? login()
                : Objects.requireNonNull(supplier.call(), "The supplier of credentials returned null");
    }

    Credentials login() {
        return Objects.requireNonNull(login.get());
    }

    void login(Credentials next) {
        login.set(next);
        credentialsChanged();
    }

    /** Opens connections through the driver's own {@code DataSource}, in place of a URL. */
    public void setDataSource(@Nullable DataSource dataSource) {
        source = dataSource;
        settingsChanged();
    }

    /** Returns the URL as it was set, with any password in it. */
    public @Nullable String getUrl() {
        return url;
    }

    /**
     * Opens connections to this JDBC URL.
     *
     * @throws IllegalArgumentException if it has more than 65,536 characters
     */
    public void setUrl(@Nullable String url) {
        if (url != null && url.length() > LONGEST_URL) {
            // Not any of its text, which may hold a password.
            throw new IllegalArgumentException(
                    "url must have at most " + LONGEST_URL + " characters, but has " + url.length());
        }
        this.url = clean(url);
        settingsChanged();
    }

    /** Returns the driver's class, if one was named. */
    public @Nullable String getDriverClassName() {
        Driver named = driver;
        return named == null ? null : named.getClass().getName();
    }

    /**
     * Names the driver, for one that {@code DriverManager} does not find by itself.
     *
     * @throws IllegalArgumentException if that is no driver that can be loaded
     */
    public void setDriverClassName(@Nullable String className) {
        String name = clean(className);
        driver = name == null ? null : load(name);
        settingsChanged();
    }

    private static Driver load(String className) {
        ClassLoader loader = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), DataSourceSettings.class.getClassLoader());
        try {
            return Class.forName(className, true, loader)
                    .asSubclass(Driver.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException | ClassCastException failure) {
            throw new IllegalArgumentException(
                    "driverClassName must be a java.sql.Driver on the class path, but is \""
                            + className.replaceAll("\\p{Cntrl}", "?") + "\"",
                    failure);
        }
    }

    /** Returns what {@link #setDriverProperties} was given, with any password in it. */
    public Map<String, String> getDriverProperties() {
        return driverProperties;
    }

    /** Passes these to the driver with the URL. */
    public void setDriverProperties(Map<String, String> properties) {
        driverProperties = Map.copyOf(properties);
        settingsChanged();
    }

    /** Returns what {@link #setUsername} was given. */
    public @Nullable String getUsername() {
        return login().username();
    }

    /** Logs in as this user. */
    public void setUsername(@Nullable String username) {
        login.updateAndGet(old -> new Credentials(clean(username), old.password()));
        credentialsChanged();
    }

    /** Returns what {@link #setPassword} was given. */
    public @Nullable String getPassword() {
        return login().password();
    }

    /** Logs in with exactly this password, spaces included. */
    public void setPassword(@Nullable String password) {
        login.updateAndGet(old -> new Credentials(old.username(), password));
        credentialsChanged();
    }

    /** Asks for credentials anew for each connection, in place of the user and password. It runs on the pool's workers. */
    public void setCredentials(@Nullable Callable<Credentials> supplier) {
        credentials = supplier;
        credentialsChanged();
    }

    /** Returns what {@link #setAutoCommit} was given, or else JDBC's default of true. */
    public boolean isAutoCommit() {
        return !Boolean.FALSE.equals(autoCommit);
    }

    /** Lends connections with this auto-commit mode. */
    public void setAutoCommit(boolean autoCommit) {
        this.autoCommit = autoCommit;
        settingsChanged();
    }

    /** Lends connections with this read-only flag. */
    public void setReadOnly(boolean readOnly) {
        this.readOnly = readOnly;
        settingsChanged();
    }

    /**
     * Lends connections at this level, such as {@code read-committed}, {@code TRANSACTION_SERIALIZABLE} or a number.
     *
     * @throws IllegalArgumentException if that is no level
     */
    public void setTransactionIsolation(@Nullable String level) {
        String text = clean(level);
        isolation = text == null ? null : Isolation.parse(text);
        settingsChanged();
    }

    /** Lends connections with this catalog. */
    public void setCatalog(@Nullable String catalog) {
        this.catalog = clean(catalog);
        settingsChanged();
    }

    /** Lends connections with this schema. */
    public void setSchema(@Nullable String schema) {
        this.schema = clean(schema);
        settingsChanged();
    }

    /** Runs this once on each new connection, and commits it. */
    public void setInitSql(@Nullable String sql) {
        initSql = clean(sql);
        settingsChanged();
    }

    /** Checks connections with this statement, in place of {@code Connection.isValid}. */
    public void setCheckSql(@Nullable String sql) {
        checkSql = clean(sql);
        settingsChanged();
    }

    /**
     * Runs this in each {@code getConnection}, on the caller's thread, and commits its work. After
     * {@code getConnectionAsync} it runs in the connection's first call, on the thread that makes that.
     *
     * <p>Behind a proxy that shares sessions between transactions, what it sets reaches other holders. Use
     * {@link #setOnBegin} there.
     */
    public void setOnBorrow(@Nullable ConnectionHook hook) {
        onBorrow = hook;
        settingsChanged();
    }

    /**
     * Runs this in each transaction, just before its first statement or savepoint and on that thread. It never runs with
     * auto-commit on. If it throws, so does that call, and the connection is destroyed on return.
     *
     * <p>It must not end the transaction. The pool does not see one that SQL ends, or work on an unwrapped object.
     */
    public void setOnBegin(@Nullable ConnectionHook hook) {
        onBegin = hook;
        settingsChanged();
    }

    /**
     * Runs this on each returned connection, with auto-commit on: after the rollback, and before properties are
     * restored.
     */
    public void setOnReturn(@Nullable ConnectionHook hook) {
        onReturn = hook;
        settingsChanged();
    }

    /** Has this rule decide which failures cost a connection. */
    public void setFailureRule(FailureRule rule) {
        failureRule = Objects.requireNonNull(rule, "rule");
        settingsChanged();
    }

    /** Has this rule decide which failures to connect are worth waiting out. It retires no connection. */
    public void setConnectRule(ConnectRule rule) {
        logins.rule = Objects.requireNonNull(rule, "rule");
    }

    static @Nullable String clean(@Nullable String text) {
        return text == null || text.isBlank() ? null : text.strip();
    }
}
