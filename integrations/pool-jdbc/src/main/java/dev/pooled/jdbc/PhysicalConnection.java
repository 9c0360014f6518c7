package dev.pooled.jdbc;

import dev.pooled.jdbc.FailureRule.Verdict;
import dev.pooled.support.Interceptor;
import java.sql.Connection;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLWarning;
import java.sql.ShardingKey;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A driver's connection, as the pool's item. It notes what its holder does, so that {@link Upkeep} undoes that and no
 * more. The generated client sends it the calls that it declares, and all others straight to the driver.
 */
final class PhysicalConnection extends Interceptor<Connection> {
    final Upkeep upkeep;

    private final Use use = new Use();
    private boolean marksRequests = true;

    PhysicalConnection(Connection connection, Upkeep upkeep) {
        super(connection);
        this.upkeep = upkeep;
    }

    /** Readies the connection for the holder of this client. */
    void beginLease(Connection client) throws SQLException {
        if (marksRequests) {
            try {
                target().beginRequest();
            } catch (SQLFeatureNotSupportedException | UnsupportedOperationException unsupported) {
                marksRequests = false;
            }
        }
        upkeep.afterBorrow(client);
    }

    /** Readies it for the next holder, or throws. */
    void endLease() throws Exception {
        if (use.any || upkeep.hasReturnHook()) {
            upkeep.reset(use);
            use.clear();
        }
        if (marksRequests) {
            target().endRequest();
        }
    }

    @Override
    public void beforeCall() {
        // Read first, so that a long result set does not write on every call.
        if (!use.uncommitted) {
            use.uncommitted = true;
            use.any = true;
        }
    }

    @Override
    public void beforeUnwrap() {
        use.unwrapped = true;
        use.any = true;
    }

    /** A statement of a driver that is itself wrapped may know only the inner connection. */
    @Override
    protected boolean isTarget(@Nullable Object result) {
        return result instanceof Connection;
    }

    @Override
    protected boolean isReusableAfter(Throwable failure) {
        Verdict verdict = upkeep.judge(failure, use.readOnly);
        use.doubtful |= verdict == Verdict.CHECK;
        use.any = true;
        return verdict != Verdict.RETIRE;
    }

    /** Closing them may use the network, so it waits for the reset, which has a timeout. */
    @Override
    protected void closeLeftOpen(AutoCloseable objects) {
        use.leftOpen = objects;
        use.any = true;
    }

    public void commit() throws SQLException {
        beforeCall();
        target().commit();
        use.uncommitted = false;
    }

    public void rollback() throws SQLException {
        beforeCall();
        target().rollback();
        use.uncommitted = false;
    }

    // Frameworks call these four after a commit. None begins a transaction, so none should cost a rollback.

    public boolean getAutoCommit() throws SQLException {
        return target().getAutoCommit();
    }

    public boolean isReadOnly() throws SQLException {
        return target().isReadOnly();
    }

    public @Nullable SQLWarning getWarnings() throws SQLException {
        return target().getWarnings();
    }

    public void clearWarnings() throws SQLException {
        target().clearWarnings();
    }

    /** A driver answers false where any other call would have thrown. */
    public boolean isValid(int seconds) throws SQLException {
        boolean valid = target().isValid(seconds);
        use.doubtful |= !valid;
        use.any |= !valid;
        return valid;
    }

    /** The pool destroys the connection afterwards, which is all that a driver without {@code abort} allows. */
    @SuppressWarnings("EmptyCatch")
    public void abort(@Nullable Executor executor) throws SQLException {
        if (executor == null) {
            throw new SQLException("abort needs an executor, but got null", "HY009");
        }
        try {
            target().abort(executor);
        } catch (SQLFeatureNotSupportedException | UnsupportedOperationException | AbstractMethodError unsupported) {
        }
    }

    public void setReadOnly(boolean readOnly) throws SQLException {
        changeMode(Property.READ_ONLY, readOnly);
        use.readOnly = readOnly;
    }

    public void setTransactionIsolation(int level) throws SQLException {
        changeMode(Property.ISOLATION, level);
    }

    public void setHoldability(int holdability) throws SQLException {
        changeMode(Property.HOLDABILITY, holdability);
    }

    public void setCatalog(String catalog) throws SQLException {
        change(Property.CATALOG, () -> target().setCatalog(catalog));
    }

    public void setSchema(String schema) throws SQLException {
        change(Property.SCHEMA, () -> target().setSchema(schema));
    }

    public void setClientInfo(String name, String value) throws SQLClientInfoException {
        change(Property.CLIENT_INFO, () -> target().setClientInfo(name, value));
    }

    public void setClientInfo(Properties info) throws SQLClientInfoException {
        change(Property.CLIENT_INFO, () -> target().setClientInfo(info));
    }

    /** Some drivers hand out the object that they keep. */
    public Properties getClientInfo() throws SQLException {
        mayChange(Property.CLIENT_INFO);
        beforeCall();
        return target().getClientInfo();
    }

    public void setTypeMap(Map<String, Class<?>> types) throws SQLException {
        change(Property.TYPE_MAP, () -> target().setTypeMap(types));
    }

    /** Some drivers hand out the map that they keep. */
    public Map<String, Class<?>> getTypeMap() throws SQLException {
        mayChange(Property.TYPE_MAP);
        return target().getTypeMap();
    }

    public void setNetworkTimeout(Executor executor, int millis) throws SQLException {
        use.changedNetworkTimeout = true;
        use.any = true;
        target().setNetworkTimeout(executor, millis);
    }

    public void setShardingKey(ShardingKey key) throws SQLException {
        change(Property.SHARDING_KEY, () -> target().setShardingKey(key));
    }

    public void setShardingKey(ShardingKey key, ShardingKey superKey) throws SQLException {
        change(Property.SHARDING_KEY, () -> target().setShardingKey(key, superKey));
    }

    public boolean setShardingKeyIfValid(ShardingKey key, int seconds) throws SQLException {
        return changedShardIf(target().setShardingKeyIfValid(key, seconds));
    }

    public boolean setShardingKeyIfValid(ShardingKey key, ShardingKey superKey, int seconds) throws SQLException {
        return changedShardIf(target().setShardingKeyIfValid(key, superKey, seconds));
    }

    private boolean changedShardIf(boolean changed) {
        beforeCall();
        use.changed |= changed ? Property.SHARDING_KEY.bit() : 0;
        return changed;
    }

    /** For what is set between transactions. Spring sets these back itself, which leaves nothing to restore. */
    private <V> void changeMode(Property<V> property, V value) throws SQLException {
        mayChange(property);
        property.writer().write(target(), value);
        use.changed =
                upkeep.initial.had(property, value) ? use.changed & ~property.bit() : use.changed | property.bit();
    }

    private <X extends SQLException> void change(Property<?> property, Setter<X> setter) throws X {
        mayChange(property);
        beforeCall();
        setter.set();
        use.changed |= property.bit();
    }

    /** Noted before the call, which may fail halfway. Not where the driver may lack the property: that would cost the connection. */
    private void mayChange(Property<?> property) {
        use.changed |= property.bit() & upkeep.initial.readable();
        use.any = true;
    }

    private interface Setter<X extends SQLException> {
        void set() throws X;
    }

    /** Not the driver's text, which may hold the URL. */
    @Override
    public String toString() {
        return "Pooled " + target().getClass().getName() + "@" + Integer.toHexString(System.identityHashCode(target()));
    }
}
