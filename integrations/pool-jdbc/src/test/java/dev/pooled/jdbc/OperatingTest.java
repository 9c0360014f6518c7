package dev.pooled.jdbc;

import static dev.pooled.jdbc.Background.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.PoolOptions;
import java.net.ConnectException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changing credentials and options, and shutting down. */
class OperatingTest {
    @Test
    void eachNewConnectionReadsItsCredentialsAndOneCanLearnWhenTheOldOnesAreGone() throws Exception {
        try (PooledDataSource dataSource = Database.POSTGRESQL.newPool()) {
            Database.POSTGRESQL.asAdmin("CREATE USER rotated PASSWORD 'next'");
            var vault = new AtomicReference<>(new Credentials("app", Database.PASSWORD));
            dataSource.setCredentials(vault::get);
            Connection old = dataSource.getConnection();

            vault.set(new Credentials("rotated", "next", Map.of("ApplicationName", "a token")));
            dataSource.clear();
            var oldOnesGone = dataSource.pool().whenOldItemsGone();

            assertThat(Sql.value(dataSource, "SELECT current_user || ', ' || current_setting('application_name')"))
                    .isEqualTo("rotated, a token");
            assertThat(Sql.value(old, "SELECT current_user")).isEqualTo("app");
            assertThat(oldOnesGone).isNotDone();
            old.close();
            assertThat(oldOnesGone).succeedsWithin(Duration.ofSeconds(20));
        }
    }

    @Test
    void closeFailsWaitersAndGivesHoldersTimeToCommit() throws Exception {
        PooledDataSource pool = Database.H2.newPool();
        pool.setMax(1);
        pool.setCloseTimeout("none");
        Connection held = pool.getConnection();
        held.setAutoCommit(false);
        Future<Connection> waiter = Background.start(pool::getConnection);
        await().until(() -> pool.stats().queued() == 1);

        Future<?> closing = Background.start(() -> {
            pool.close();
            return null;
        });
        assertThatThrownBy(waiter::get).hasCauseInstanceOf(SQLNonTransientConnectionException.class);
        Sql.insert(held, 1);
        held.commit();
        assertThat(closing).isNotDone();
        held.close();
        closing.get();

        assertThat(Database.H2.committedItems()).isOne();
        assertThat(pool.stats().totalDestroyed()).isOne();
    }

    @Test
    void aConnectionThatOutlastsCloseWorksOnAndIsRolledBackAndClosedOnReturn() throws Exception {
        PooledDataSource pool = new ScriptedDriver().newPool();
        pool.setCloseTimeout("0s");
        try (Connection held = pool.getConnection()) {
            pool.close();
            held.setAutoCommit(false);
            Sql.insert(held, 1);
        }

        await().until(() -> pool.stats().totalDestroyed() == 1);
        assertThat(Database.H2.committedItems()).isZero();
    }

    @Test
    void oneThatIsClosedBeforeItsFirstUseNeverStarts() throws Exception {
        PooledDataSource pool = Database.H2.newPool();
        pool.close();

        assertThatThrownBy(pool::getConnection).isInstanceOf(SQLNonTransientConnectionException.class);
        assertThat(pool.isClosed()).isTrue();
        assertThat(pool.isStarted()).isFalse();
    }

    @Test
    void newOptionsApplyToTheConnectionsThatExist() throws Exception {
        try (PooledDataSource pool = Database.H2.newPool();
                Connection held = pool.getConnection()) {
            pool.reconfigure(Map.of("max", "1", "Lease-Timeout", "0s"));
            assertThatThrownBy(pool::getConnection).isInstanceOf(SQLTransientConnectionException.class);

            pool.reconfigure(Map.of("MAX_LEASE_TIME", "1ms"));

            await().atMost(Duration.ofMinutes(1)).until(held::isClosed);
        }
    }

    @Test
    void aNewPreparationTimeoutReachesTheDriver() throws Exception {
        try (PooledDataSource pool = Database.POSTGRESQL.newPool()) {
            AtomicInteger millis = new AtomicInteger();
            pool.setOnReturn(connection -> millis.set(connection.getNetworkTimeout()));
            Connection held = pool.getConnection();

            pool.reconfigure(Map.of("preparation-timeout", "77s"));
            held.close();

            assertThat(millis).hasValue(77_000);
        }
    }

    @Test
    void aPoolThatABorrowerStartedHasTheOptionsThatWereSet() throws Exception {
        try (PooledDataSource pool = new ScriptedDriver().newPool()) {
            pool.getConnection().close();

            pool.reconfigure(Map.of("max", "20", "fail-fast", "true"));

            assertThat(pool.pool().options()).returns(20, PoolOptions::max).returns(true, PoolOptions::failFast);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"getConnection", "setSchema"})
    void aNewLoginThatFailsInAnUnknownWayOrInItsSetUpIsRefused(String failing) throws Exception {
        ScriptedDriver driver = new ScriptedDriver();
        try (PooledDataSource pool = driver.newPool()) {
            pool.setSchema("PUBLIC");
            pool.getConnection().close();
            driver.failOnce(failing, new SQLException("permission denied", "42501"));

            assertThatThrownBy(() -> pool.changeLogin("app", Database.PASSWORD)).hasMessage("permission denied");

            assertThat(pool.getUsername()).isNull();
            pool.changeLogin("app", Database.PASSWORD);
            assertThat(pool.getUsername()).isEqualTo("app");
        }
    }

    @Test
    void aNewLoginThatCannotBeTriedIsTakenAndRetiresNothing() throws Exception {
        ScriptedDriver driver = new ScriptedDriver();
        try (PooledDataSource pool = driver.newPool()) {
            pool.getConnection().close();
            driver.failOnce("getConnection", new SQLException("unreachable", "08001", new ConnectException()));

            pool.changeLogin("app", Database.PASSWORD);

            assertThat(pool.getUsername()).isEqualTo("app");
            assertThat(pool.stats().available()).isOne();
        }
    }

    @Test
    void aNewCreationTimeoutReachesTheDriversDataSource() throws Exception {
        JdbcDataSource h2 = new JdbcDataSource();
        h2.setURL("jdbc:h2:mem:");
        try (PooledDataSource pool = new PooledDataSource(h2, options -> options.min(1))) {
            assertThat(h2.getLoginTimeout()).isEqualTo(20);

            pool.reconfigure(Map.of("creation-timeout", "1m"));
            pool.clear();

            assertThat(h2.getLoginTimeout()).isEqualTo(60);
        }
    }

    @Test
    void aNewLoginThatCannotRunTheCheckIsRefused() throws Exception {
        try (PooledDataSource pool = new PooledDataSource()) {
            pool.setUrl("jdbc:h2:mem:unchecked");
            pool.setCheckSql("SELECT 1 / LENGTH(REPLACE(CURRENT_USER, 'APP', ''))");
            pool.setUsername("owner");
            try (Connection connection = pool.getConnection()) {
                connection.createStatement().execute("CREATE USER app PASSWORD 'secret'");
            }

            assertThatThrownBy(() -> pool.changeLogin("app", "secret")).hasMessageContaining("Division by zero");

            assertThat(pool.getUsername()).isEqualTo("owner");
        }
    }

    @Test
    void aTrialWhoseCheckFailsLeavesNoTransactionToItsClose() throws Exception {
        ScriptedDriver driver = new ScriptedDriver();
        try (PooledDataSource pool = driver.newPool()) {
            pool.setAutoCommit(false);
            pool.setCheckSql("SELECT 1");
            pool.getConnection().close();
            driver.failOnce("statement.execute", new SQLException("permission denied", "42501"));
            driver.calls.clear();

            assertThatThrownBy(() -> pool.changeLogin("app", Database.PASSWORD)).hasMessage("permission denied");

            assertThat(driver.calls).endsWith("rollback", "close");
        }
    }
}
