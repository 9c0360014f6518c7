package dev.pooled.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pooled.Lease;
import dev.pooled.ManagedPool;
import dev.pooled.PoolRegistry;
import dev.pooled.jdbc.PooledDataSource;
import dev.pooled.spring.app.MailSender;
import dev.pooled.spring.app.MailTransport;
import dev.pooled.spring.app.ReadPoolMailTransportPool;
import dev.pooled.spring.keyed.KeyedBeans;
import dev.pooled.spring.keyed.TenantLinePool;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ReflectionUtils;

/** A stopped context has no open item, as a checkpoint needs. */
@ExtendWith(OutputCaptureExtension.class)
class StopAndStartTest extends ApplicationTestBase {
    private static long openItemsOf(ManagedPool pool) {
        return pool.stats().totalCreated() - pool.stats().totalDestroyed();
    }

    @Test
    void stopEmptiesEveryPoolAndStartFillsThemAgain() {
        application.sources(KeyedBeans.class, PoolBeansTest.HandBuilt.class);
        start("--pooled.tenant.line.min=1");
        ReadPoolMailTransportPool plain = bean(ReadPoolMailTransportPool.class);
        TenantLinePool keyed = bean(TenantLinePool.class);
        keyed.lease("a").release();
        bean(PoolRegistry.class).get(StringBuilder.class).lease().release();

        for (int round = 1; round <= 2; round++) {
            context.stop();
            assertThat(bean(PoolRegistry.class).all()).hasSize(7).allMatch(pool -> openItemsOf(pool) == 0);
            assertThat(plain.stats().totalCreated()).isEqualTo(2L * round);

            context.start();
            await().until(() -> plain.stats().available() == 2);
            keyed.lease("a").release();
            await().until(() -> keyed.stats().available() == 1);
            assertThat(status()).isEqualTo("UP");
        }
    }

    @Test
    void stopClosesTheConnectionsOfADataSource() throws SQLException {
        String url = "jdbc:h2:mem:stop";
        try (Connection observer = DriverManager.getConnection(url, "app", "secret")) {
            JdbcTemplate outside = new JdbcTemplate(new SingleConnectionDataSource(observer, true));
            String others = "SELECT COUNT(*) - 1 FROM information_schema.sessions";
            startWithDatabase(url, "--spring.datasource.pooled.min=2");
            assertThat(outside.queryForObject(others, Integer.class)).isEqualTo(2);

            context.stop();
            assertThat(outside.queryForObject(others, Integer.class)).isZero();

            context.start();
            await().until(() -> bean(PooledDataSource.class).stats().available() == 2);
            assertThat(outside.queryForObject(others, Integer.class)).isEqualTo(2);
        }
    }

    /** Spring 7 pauses a test's context while other tests run. An in-memory database ends with its last connection. */
    @Test
    void aPausedContextKeepsItsDatabase() {
        Method pause = ReflectionUtils.findMethod(ConfigurableApplicationContext.class, "pause");
        assumeTrue(pause != null, "Spring 6 does not pause");
        startWithDatabase("jdbc:h2:mem:paused");
        JdbcTemplate database = bean(JdbcTemplate.class);
        database.execute("CREATE TABLE orders AS SELECT 7 AS id");

        ReflectionUtils.invokeMethod(pause, context);
        ReflectionTestUtils.invokeMethod(context, "restart");

        assertThat(database.queryForObject("SELECT id FROM orders", Integer.class))
                .isEqualTo(7);
    }

    @Test
    void stopWaitsForAHolder() {
        start("--pooled.defaults.close-timeout=none");
        ReadPoolMailTransportPool pool = bean(ReadPoolMailTransportPool.class);
        Lease<MailTransport> held = pool.lease();

        CompletableFuture<Void> stopped = CompletableFuture.runAsync(context::stop);
        await().until(() -> openItemsOf(pool) == 1);
        assertThat(stopped).isNotDone();

        held.release();
        stopped.join();
        assertThat(openItemsOf(pool)).isZero();
    }

    @Test
    void stopReportsAHolderWhoOutstaysCloseTimeout(CapturedOutput output) {
        start("--pooled.read-pool.mail-transport.close-timeout=50ms", "--logging.level.dev.pooled=warn");
        ReadPoolMailTransportPool pool = bean(ReadPoolMailTransportPool.class);
        Lease<MailTransport> held = pool.lease();

        context.stop();

        assertThat(output).contains("items still open", "ReadPool.MailTransport", "leased=1");
        held.release();
        await().until(() -> openItemsOf(pool) == 0);
    }

    static final class Consumer implements SmartLifecycle {
        private final MailSender sender;
        private boolean running;

        Consumer(MailSender sender) {
            this.sender = sender;
        }

        @Override
        public void start() {
            running = true;
        }

        @Override
        public void stop() {
            sender.send("stopping");
            running = false;
        }

        @Override
        public boolean isRunning() {
            return running;
        }
    }

    @Test
    void beansMayUseAPoolAsTheyStopAndAsAStoppedContextCloses() {
        application.sources(Consumer.class, PoolBeansTest.Farewell.class);
        start("--pooled.read-pool.mail-transport.min=0", "--pooled.renderer.min=0");
        List<String> events = events();

        context.stop();
        assertThat(events).containsExactly("sent stopping", "transport destroyed");

        context.close();
        assertThat(events).containsSubsequence("sent goodbye", "transport destroyed", "factory destroyed");
    }

    @Test
    void aLazyPoolThatStartsInAStoppedContextKeepsNothing() {
        start(LAZY);
        context.stop();

        ReadPoolMailTransportPool pool = bean(ReadPoolMailTransportPool.class);
        await().until(() -> openItemsOf(pool) == 0);

        context.start();
        await().until(() -> pool.stats().available() == 2);
    }
}
