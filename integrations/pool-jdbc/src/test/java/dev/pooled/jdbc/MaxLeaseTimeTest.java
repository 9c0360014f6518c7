package dev.pooled.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A connection that is held too long is taken back. */
class MaxLeaseTimeTest {
    private record Leak(Connection connection, Statement statement) {}

    @ParameterizedTest
    @EnumSource(Database.class)
    void itsTransactionIsRolledBackAndItRefusesFurtherUse(Database database) throws Exception {
        try (PooledDataSource pool = database.newPool()) {
            pool.setMaxLeaseTime("300ms");
            // On a slow machine, the limit may strike before there is a transaction.
            Leak leak = await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptionsInstanceOf(SQLException.class)
                    .until(
                            () -> {
                                Connection connection = pool.getConnection();
                                connection.setAutoCommit(false);
                                Sql.insert(connection, 1);
                                return new Leak(connection, connection.createStatement());
                            },
                            Objects::nonNull);

            await().atMost(Duration.ofMinutes(1)).until(() -> pool.stats().leased() == 0);

            assertThat(leak.connection.isClosed()).isTrue();
            assertThatThrownBy(leak.connection::commit)
                    .isInstanceOf(SQLNonTransientConnectionException.class)
                    .hasMessageContaining("maxLeaseTime");
            assertThatThrownBy(() -> leak.statement.execute("SELECT 1")).isInstanceOf(SQLException.class);
            leak.statement.close();
            leak.connection.close();
            // It fails for as long as the leak's row is locked, and for good if that is committed.
            await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptionsInstanceOf(SQLException.class)
                    .untilAsserted(() -> database.asAdmin(
                            "INSERT INTO " + (database == Database.MARIADB ? "app.item" : "item") + " VALUES (1)"));
            assertThat(database.committedItems()).isOne();
        }
    }

    /** A server that waits for a lock does not notice that the socket has closed, so only a cancel ends this query. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aQueryThatIsRunningIsCancelledAndThePoolRecovers(Database database) throws Exception {
        boolean postgres = database == Database.POSTGRESQL;
        String waiting = postgres
                ? "SELECT COUNT(*) FROM pg_locks WHERE NOT granted"
                : "SELECT COUNT(*) FROM information_schema.processlist WHERE info LIKE 'INSERT%(2)'";
        try (PooledDataSource pool = database.newPool();
                Connection locker = database.admin();
                Connection admin = database.admin()) {
            pool.setMax(1);
            locker.setAutoCommit(false);
            Sql.run(locker, "INSERT INTO " + (postgres ? "item" : "app.item") + " VALUES (2)");
            Connection held = pool.getConnection();
            held.setAutoCommit(false);
            Sql.insert(held, 1);
            Future<?> query = Background.start(() -> held.createStatement().execute("INSERT INTO item VALUES (2)"));
            Background.await().until(() -> Sql.value(admin, waiting).equals("1"));

            // Set only now, and only until it has struck, so that it can hit no other step.
            pool.reconfigure(Map.of("max-lease-time", "10ms"));

            assertThatThrownBy(query::get).hasCauseInstanceOf(SQLException.class);
            pool.reconfigure(Map.of("max-lease-time", "none"));
            Background.await().until(() -> Sql.value(admin, waiting).equals("0"));
            assertThatThrownBy(held::commit).isInstanceOf(SQLNonTransientConnectionException.class);
            try (Connection next = pool.getConnection()) {
                held.close();
                // It would wait if the holder's row were still locked, and fail if that had been committed.
                Sql.insert(next, 1);
            }
            locker.rollback();
            assertThat(database.committedItems()).isOne();
            assertThat(pool.stats().totalCreated()).isEqualTo(2);
        }
    }
}
