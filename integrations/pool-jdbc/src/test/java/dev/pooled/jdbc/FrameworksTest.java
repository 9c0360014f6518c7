package dev.pooled.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.sql.Connection;
import java.util.List;
import org.flywaydb.core.Flyway;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.AvailableSettings;
import org.hibernate.cfg.Configuration;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Spring, Hibernate and Flyway over the pool. None of them should cost a connection. */
class FrameworksTest {
    @EnableTransactionManagement
    static class Items {
        private final JdbcTemplate jdbc;

        Items(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @Transactional
        public void add(int... ids) {
            for (int id : ids) {
                jdbc.update("INSERT INTO item VALUES (?)", id);
            }
        }

        @Transactional(readOnly = true, isolation = Isolation.SERIALIZABLE)
        public List<Integer> all() {
            return jdbc.queryForList("SELECT id FROM item ORDER BY id", Integer.class);
        }
    }

    @Entity(name = "Item")
    @Table(name = "item")
    static class Item {
        @Id
        int id;

        Item() {}

        Item(int id) {
            this.id = id;
        }
    }

    @ParameterizedTest
    @EnumSource
    void springRunsTransactionsAndTranslatesFailures(Database database) throws Exception {
        try (PooledDataSource pool = database.newPool();
                var context = new AnnotationConfigApplicationContext()) {
            pool.setMax(1);
            JdbcTemplate jdbc = new JdbcTemplate(pool);
            context.registerBean(JdbcTemplate.class, () -> jdbc);
            context.registerBean(JdbcTransactionManager.class, () -> new JdbcTransactionManager(pool));
            context.register(Items.class);
            context.refresh();
            Items items = context.getBean(Items.class);

            items.add(1, 2);
            assertThatThrownBy(() -> items.add(3, 1)).isInstanceOf(DuplicateKeyException.class);
            assertThatThrownBy(() -> jdbc.execute("SELEKT")).isInstanceOf(BadSqlGrammarException.class);
            assertThat(items.all()).containsExactly(1, 2);
            jdbc.batchUpdate("INSERT INTO item VALUES (?)", List.of(new Object[] {3}, new Object[] {4}));

            assertThat(database.committedItems()).isEqualTo(4);
            assertThat(jdbc.execute((ConnectionCallback<Integer>) Connection::getTransactionIsolation))
                    .isNotEqualTo(Connection.TRANSACTION_SERIALIZABLE);
            assertThat(pool.stats().totalCreated()).isOne();
        }
    }

    @Test
    void springTranslatesThePoolsOwnFailures() throws Exception {
        PooledDataSource pool = Database.H2.newPool();
        JdbcTemplate jdbc = new JdbcTemplate(pool);
        Connection stale = pool.getConnection();
        stale.close();

        assertThatThrownBy(() -> jdbc.execute((ConnectionCallback<String>) fresh -> stale.getSchema()))
                .isInstanceOf(DataAccessResourceFailureException.class);
        pool.close();
        assertThatThrownBy(() -> jdbc.execute("SELECT 1")).isInstanceOf(CannotGetJdbcConnectionException.class);
    }

    @ParameterizedTest
    @EnumSource
    void hibernateCommitsAndRollsBack(Database database) throws Exception {
        try (PooledDataSource pool = database.newPool()) {
            pool.setMax(1);
            Configuration configuration = new Configuration().addAnnotatedClass(Item.class);
            configuration.getProperties().put(AvailableSettings.JAKARTA_NON_JTA_DATASOURCE, pool);
            configuration.setProperty(AvailableSettings.HBM2DDL_AUTO, "validate");
            try (SessionFactory sessions = configuration.buildSessionFactory()) {
                sessions.inTransaction(session -> session.persist(new Item(1)));
                assertThatThrownBy(() -> sessions.inTransaction(session -> {
                            session.persist(new Item(2));
                            session.persist(new Item(1));
                        }))
                        .isInstanceOf(ConstraintViolationException.class);

                List<Item> items = sessions.fromTransaction(session ->
                        session.createSelectionQuery("from Item", Item.class).list());
                assertThat(items).extracting(item -> item.id).containsExactly(1);
            }
            assertThat(Sql.connectionsOpened(pool)).isOne();
        }
    }

    @ParameterizedTest
    @EnumSource
    void flywayMigratesAnotherSchemaAndLeavesNoTrace(Database database) throws Exception {
        try (PooledDataSource pool = database.newPool()) {
            Flyway flyway = Flyway.configure()
                    .dataSource(pool)
                    .schemas(database == Database.H2 ? "OTHER" : "other")
                    .load();

            assertThat(flyway.migrate().migrationsExecuted).isOne();

            assertThat(Sql.value(pool, "SELECT name FROM other.colour")).isEqualTo("red");
            assertThat(Sql.value(pool, "SELECT COUNT(*) FROM item")).isEqualTo("0");
            assertThat(pool.stats().leased()).isZero();
            assertThat(pool.stats().totalDestroyed()).isZero();
        }
    }
}
