package guards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbc.JdbcResultSet;
import org.h2.jdbc.JdbcStatement;

public class JdbcChecks {
    @Pooled(max = 1, reusableAfter = SQLSyntaxErrorException.class)
    @Pooled(name = "Bare", guard = {})
    static class Connections implements ItemFactory<Connection> {
        public Connection create() throws SQLException { return DriverManager.getConnection("jdbc:h2:mem:"); }
    }

    @Pooled(max = 1)
    interface VendorConnections extends ItemFactory<JdbcConnection> {}

    private static Connections connections() {
        org.h2.Driver.load();
        return new Connections();
    }

    public static void whatIsLeftOpenIsClosedAtReleaseAndUnusableAfterwards() throws SQLException {
        try (var pool = new ConnectionPool(connections())) {
            Connection client = pool.client();
            Statement statement = client.createStatement();
            ResultSet rows = statement.executeQuery("SELECT 1");
            DatabaseMetaData metadata = client.getMetaData();
            var columns = rows.getMetaData();
            var parameters = client.prepareStatement("SELECT ?").getParameterMetaData();
            JdbcStatement own = statement.unwrap(JdbcStatement.class);
            JdbcResultSet tables = metadata.getTableTypes().unwrap(JdbcResultSet.class);
            client.close();

            assertThat(own.isClosed() && tables.isClosed() && statement.isClosed() && rows.isClosed()).isTrue();
            assertThatThrownBy(() -> statement.execute("SELECT 1")).isInstanceOf(IllegalStateException.class);
            assertThatThrownBy(rows::next).isInstanceOf(IllegalStateException.class);
            assertThatThrownBy(metadata::getSchemas).isInstanceOf(IllegalStateException.class);
            assertThatThrownBy(columns::getColumnCount).isInstanceOf(IllegalStateException.class);
            assertThatThrownBy(parameters::getParameterCount).isInstanceOf(IllegalStateException.class);
            statement.close();
            assertThat(statement).hasToString("GuardedStatement (closed)");
            assertThat(itemsMade(pool)).isOne();
        }
    }

    public static void everyWayBackLeadsToTheClientOrTheSameWrapper() throws SQLException {
        try (var pool = new ConnectionPool(connections()); var client = pool.client()) {
            PreparedStatement query = client.prepareStatement("SELECT 1");
            CallableStatement call = client.prepareCall("CALL 1");
            ResultSet rows = query.executeQuery();

            assertThat(query.getConnection()).isSameAs(client);
            assertThat(client.getMetaData().getConnection()).isSameAs(client);
            assertThat(client.unwrap(Connection.class)).isSameAs(client);
            assertThat(rows.getStatement()).isSameAs(query);
            assertThat(call.executeQuery().getStatement()).isSameAs(call);
            assertThat(query.getResultSet()).isSameAs(rows);
            assertThat(query.unwrap(Statement.class)).isSameAs(query);
        }
    }

    public static void aCursorThatComesAsAnObjectIsGuardedToo() throws SQLException {
        try (var pool = new ConnectionPool(connections())) {
            ResultSet nested;
            try (var client = pool.client()) {
                ResultSet rows = client.createStatement().executeQuery("SELECT ROW(1, 2), 'text'");
                rows.next();
                nested = (ResultSet) rows.getObject(1);
                assertThat(rows.getObject(2)).isEqualTo("text");
            }
            assertThatThrownBy(nested::next).isInstanceOf(IllegalStateException.class);
        }
    }

    public static void aStatementsFailureCountsAsTheClients() throws SQLException {
        try (var pool = new ConnectionPool(connections())) {
            try (var client = pool.client()) {
                assertThatThrownBy(() -> client.createStatement().execute("SELEKT")).isInstanceOf(SQLSyntaxErrorException.class);
            }
            assertThat(itemsMade(pool)).isOne();
            try (var client = pool.client()) {
                assertThatThrownBy(() -> client.createStatement().execute("SELECT 1 / 0")).isInstanceOf(SQLException.class);
            }
            assertThat(itemsMade(pool)).isEqualTo(2);
        }
    }

    public static void closingAStatementsConnectionReleasesEvenWhereTheItemIsAClass() throws SQLException {
        Connections connections = connections();
        try (var pool = new JdbcConnectionPool(() -> (JdbcConnection) connections.create())) {
            pool.client().createStatement().getConnection().close();

            assertThat(pool.stats().leased()).isZero();
            assertThat(pool.call(Connection::isClosed).booleanValue()).isFalse();
        }
    }

    public static void abortEndsTheLeaseAndDoesNothingOnAClosedClient() throws SQLException {
        try (var pool = new ConnectionPool(connections())) {
            Connection aborted = pool.client();
            aborted.abort(Runnable::run);
            assertThat(aborted.isClosed()).isTrue();
            assertThat(itemsMade(pool)).isEqualTo(2);

            Connection closed = pool.client();
            closed.close();
            closed.abort(Runnable::run);
            assertThat(itemsMade(pool)).isEqualTo(2);
        }
    }

    public static void anEmptyGuardTurnsTheDefaultOff() throws SQLException {
        try (var pool = new BareConnectionPool(connections()); var client = pool.client()) {
            assertThat(client.createStatement()).isInstanceOf(JdbcStatement.class);
        }
    }

    private static long itemsMade(ConnectionPool pool) {
        return pool.call(item -> pool.stats().totalCreated());
    }
}
