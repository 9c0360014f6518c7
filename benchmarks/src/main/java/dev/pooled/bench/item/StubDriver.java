package dev.pooled.bench.item;

import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.annotation.Pooled;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A JDBC driver that does nothing, so that only the pool is timed. */
@Pooled
public final class StubDriver implements Source<Connection> {
    /** The same connections, for HikariCP. */
    public static DataSource dataSource() {
        return stub(DataSource.class);
    }

    @Override
    public Connection create() {
        return stub(Connection.class);
    }

    /** Makes the one driver call that HikariCP makes when an unused connection is closed. */
    @Override
    public void reset(Connection connection) throws SQLException {
        connection.clearWarnings();
    }

    @Override
    public boolean isReady(Connection connection) {
        return true;
    }

    @Override
    public Pool<Connection> generatedPool(Consumer<PoolBuilder<Connection>> customizer) {
        return new ConnectionPool(this, customizer);
    }

    private static <T> T stub(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(
                StubDriver.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> answer(proxy, method, arguments)));
    }

    @SuppressWarnings("ReferenceEquality") // A proxy's equals ends here.
    private static @Nullable Object answer(Object proxy, Method method, Object[] arguments) throws SQLException {
        if (method.getReturnType() == void.class) {
            return null;
        }
        return switch (method.getName()) {
            case "getConnection" -> stub(Connection.class);
            case "isValid", "getAutoCommit" -> true;
            case "isClosed", "isReadOnly" -> false;
            case "getTransactionIsolation" -> Connection.TRANSACTION_READ_COMMITTED;
            case "getNetworkTimeout", "getLoginTimeout" -> 0;
            case "hashCode" -> System.identityHashCode(proxy);
            case "equals" -> proxy == arguments[0];
            case "toString" -> "stub";
            default -> throw new SQLException("The stub driver has no " + method.getName());
        };
    }
}
