package dev.pooled.bench.item;

import static net.bytebuddy.matcher.ElementMatchers.isAbstract;

import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.annotation.Pooled;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.function.Consumer;
import javax.sql.DataSource;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.StubMethod;

/** A JDBC driver that does nothing, so that only the pool is timed. Its methods are plain ones, which the JIT can inline. */
@Pooled
public final class StubDriver implements Source<Connection> {
    private static final StubConnection CONNECTION = stub(StubConnection.class);
    private static final StubStatement STATEMENT = stub(StubStatement.class);

    /** The same connections, for the JDBC pools. */
    public static DataSource dataSource() {
        return stub(StubDataSource.class);
    }

    @Override
    public Connection create() {
        return CONNECTION.copy();
    }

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

    /** Returns an instance whose abstract methods return zero, false or null. */
    private static <T> T stub(Class<T> type) {
        try {
            return new ByteBuddy()
                    .subclass(type)
                    .method(isAbstract())
                    .intercept(StubMethod.INSTANCE)
                    .make()
                    .load(type.getClassLoader())
                    .getLoaded()
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Makes more instances of a generated class without reflection. */
    public abstract static class Prototype<T> implements Cloneable {
        @SuppressWarnings("unchecked") // Each subclass names its own interface.
        final T copy() {
            try {
                return (T) clone();
            } catch (CloneNotSupportedException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    /** Agroal makes one from its class, and sets no property. */
    public abstract static class StubDataSource implements DataSource {
        @Override
        public Connection getConnection() {
            return CONNECTION.copy();
        }
    }

    /** A healthy connection in auto-commit mode. */
    public abstract static class StubConnection extends Prototype<Connection> implements Connection {
        @Override
        public boolean isValid(int seconds) {
            return true;
        }

        @Override
        public boolean getAutoCommit() {
            return true;
        }

        @Override
        public int getTransactionIsolation() {
            return TRANSACTION_READ_COMMITTED;
        }

        @Override
        public PreparedStatement prepareStatement(String sql) {
            return STATEMENT.copy();
        }
    }

    /** A statement with no result. */
    public abstract static class StubStatement extends Prototype<PreparedStatement> implements PreparedStatement {}
}
