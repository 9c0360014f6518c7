package dev.pooled.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pooled.ItemFactory;
import dev.pooled.Pool;
import dev.pooled.PoolListener;
import dev.pooled.PoolOptions;
import dev.pooled.PoolRegistry;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import dev.pooled.jdbc.PooledDataSource;
import dev.pooled.spring.app.Journal;
import dev.pooled.spring.app.MailTransport;
import dev.pooled.spring.app.ReadPoolMailTransportPool;
import dev.pooled.spring.app.RendererPool;
import dev.pooled.spring.app.WritePoolMailTransportPool;
import dev.pooled.spring.keyed.KeyedBeans;
import dev.pooled.spring.keyed.TenantLinePool;
import dev.pooled.spring.keyed.TenantLinePoolConfiguration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cloud.context.config.annotation.RefreshScope;
import org.springframework.cloud.context.refresh.ContextRefresher;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;

/** Spring Cloud's refresh, from a file that changes. */
@ExtendWith(OutputCaptureExtension.class)
class RefreshTest extends ApplicationTestBase {
    private static final String READ = "pooled.read-pool.mail-transport.";

    private Path file;

    @BeforeEach
    void readSettingsFromAFile(@TempDir Path directory) throws IOException {
        file = directory.resolve("changing.properties");
        write("password=old");
        commonArguments.add("--spring.config.additional-location=" + file.toUri());
        commonArguments.add("--logging.level.dev.pooled=info");
    }

    private void write(String... lines) throws IOException {
        Files.write(file, List.of(lines));
    }

    private void refreshWith(String... lines) throws IOException {
        write(lines);
        bean(ContextRefresher.class).refresh();
    }

    static class StrategyMethods {
        @Bean
        @RefreshScope
        PreparationStrategy<MailTransport> login(@Value("${password}") String password, Journal journal) {
            return transport -> journal.events.add("logged in with " + password);
        }

        @Bean
        @RefreshScope
        @Prepares(TenantLinePool.class)
        PreparationStrategy<KeyedBeans.Line> tenantCheck(@Value("${password}") String password, Journal journal) {
            return line -> journal.events.add(line.owner() + " logged in with " + password);
        }
    }

    @Test
    void aStrategyFromAMethodUsesTheNewPassword() throws IOException {
        application.sources(StrategyMethods.class, KeyedBeans.LineFactory.class, TenantLinePoolConfiguration.class);
        start();
        bean(TenantLinePool.class).lease("a").release();
        assertThat(events()).containsOnly("logged in with old", "a logged in with old");

        refreshWith("password=new");
        events().clear();
        bean(ReadPoolMailTransportPool.class).clear();
        bean(TenantLinePool.class).clear();
        bean(TenantLinePool.class).lease("a").release();

        assertThat(events()).containsOnly("transport destroyed", "logged in with new", "a logged in with new");
    }

    @RefreshScope
    @Prepares(WritePoolMailTransportPool.class)
    static class Login implements PreparationStrategy<MailTransport> {
        @Value("${password}")
        String password;

        @Override
        public boolean isReady(MailTransport transport) {
            return false;
        }

        @Override
        public void prepare(MailTransport transport) {
            transport.send(password);
        }
    }

    @Test
    void aStrategyComponentStartsAndUsesTheNewPassword() throws IOException {
        application.sources(Login.class);
        start();
        bean(WritePoolMailTransportPool.class).lease().release();

        refreshWith("password=new");
        bean(WritePoolMailTransportPool.class).lease().release();

        assertThat(events()).containsExactly("sent old", "sent new");
    }

    record Token(String password) {}

    @RefreshScope
    @Pooled(min = 1, spring = true)
    static class TokenFactory implements ItemFactory<Token> {
        private final String password;
        private final Journal journal;

        TokenFactory(@Value("${password}") String password, Journal journal) {
            this.password = password;
            this.journal = journal;
        }

        @Override
        public Token create() {
            return new Token(password);
        }

        @Override
        public void destroy(Token token) {
            journal.events.add("revoked " + token.password());
        }
    }

    @Test
    void aFactoryUsesTheNewPasswordAndItsBeansOutliveThePool() throws IOException {
        application.sources(TokenFactory.class, TokenPoolConfiguration.class);
        start(LAZY);
        TokenPool pool = bean(TokenPool.class);
        refreshWith("password=new");
        pool.clear();
        refreshWith("password=newer");
        List<String> events = events();

        context.close();

        assertThat(events).containsExactly("revoked old", "revoked new", "journal destroyed");
    }

    @RefreshScope
    static class Listener implements PoolListener {
        private final String password;
        private final Journal journal;

        Listener(@Value("${password}") String password, Journal journal) {
            this.password = password;
            this.journal = journal;
        }

        @Override
        public void leaseGranted(String poolId, Duration waited) {
            journal.events.add(password + " heard " + poolId);
        }
    }

    @Test
    void aListenerHearsEachLeaseOnce() throws IOException {
        application.sources(Listener.class, KeyedBeans.class);
        startWithDatabase("jdbc:h2:mem:heard");

        for (String password : List.of("old", "new")) {
            events().clear();
            bean(RendererPool.class).lease().release();
            bean(TenantLinePool.class).lease("a").release();
            bean(JdbcTemplate.class).execute("SELECT 1");

            assertThat(events())
                    .filteredOn(event -> event.contains("heard"))
                    .containsExactly(
                            password + " heard Renderer",
                            password + " heard Tenant.Line",
                            password + " heard dataSource");
            refreshWith("password=new");
        }
    }

    static class ScopedPools {
        @Bean
        @RefreshScope
        Pool<Token> tokens(@Value("${password}") String password) {
            return Pool.builder(() -> new Token(password)).name("Tokens").build();
        }

        @Bean
        @RefreshScope
        DataSource reports(@Value("${password}") String password) {
            PooledDataSource reports = new PooledDataSource();
            reports.setUrl("jdbc:h2:mem:" + password);
            reports.setMax(1);
            return reports;
        }
    }

    @Test
    void aPoolOrDataSourceThatARefreshReplacesIsHeardAndMonitoredOnce() throws IOException {
        application.sources(ScopedPools.class, Listener.class);
        start();
        Pool<Token> tokens = bean(PoolRegistry.class).get(Token.class);

        for (String password : List.of("old", "new")) {
            events().clear();
            tokens.run(token -> assertThat(token.password()).isEqualTo(password));
            assertThat(bean(JdbcTemplate.class).queryForObject("SELECT DATABASE()", String.class))
                    .isEqualToIgnoringCase(password);

            assertThat(events()).containsExactly(password + " heard Tokens", password + " heard reports");
            assertThat(List.of("Tokens", "reports")).allSatisfy(id -> {
                assertThat(health("healthForPath('pools').details['" + id + "']['allocated']"))
                        .isEqualTo(1);
            });
            long tokensBefore = leasesOf("Tokens");
            long reportsBefore = leasesOf("reports");
            tokens.lease().release();
            bean(JdbcTemplate.class).execute("SELECT 1");
            assertThat(leasesOf("Tokens")).isEqualTo(tokensBefore + 1);
            assertThat(leasesOf("reports")).isEqualTo(reportsBefore + 1);

            refreshWith("password=new");
            assertThat(status()).isEqualTo("UP");
        }
    }

    @Test
    void changedBoundsTakeEffectAndRemovedOnesFallBack(CapturedOutput output) throws IOException {
        application.sources(KeyedBeans.class);
        write(READ + "max=5");
        start();
        ReadPoolMailTransportPool plain = bean(ReadPoolMailTransportPool.class);
        TenantLinePool keyed = bean(TenantLinePool.class);

        refreshWith(READ + "min=6", READ + "max=8", "pooled.tenant.line.maxPerKey=3", "pooled.defaults.max=9");
        await().until(() -> plain.stats().allocated() == 6);
        assertThat(plain.options().max()).isEqualTo(8);
        assertThat(keyed.options().maxPerKey()).isEqualTo(3);
        assertThat(bean(RendererPool.class).options().max()).isEqualTo(9);

        refreshWith("password=old");
        assertThat(plain.options().min()).isEqualTo(2);
        assertThat(plain.options().max()).isEqualTo(20);
        assertThat(keyed.options().maxPerKey()).isEqualTo(2);
        assertThat(bean(RendererPool.class).options().max()).isEqualTo(100);
        assertThat(output).contains("has applied \"" + READ + "max\"").doesNotContain("restart");
    }

    static class Limits {
        @Bean
        PoolLimits limits() {
            return poolId -> Optional.empty();
        }
    }

    @Test
    void whatCannotChangeIsLoggedAsNeedingARestartAndAResizeInCodeStays(CapturedOutput output) throws IOException {
        application.sources(Limits.class);
        start();
        ReadPoolMailTransportPool pool = bean(ReadPoolMailTransportPool.class);
        pool.resize(1, 3);

        refreshWith(
                READ + "lease-timeout=1s", READ + "fair=true", READ + "idle-timeout=300s", "pooled.limits.mail.size=4");

        assertThat(output)
                .contains("A restart is needed to apply \"" + READ + "fair\"" + System.lineSeparator())
                .contains("A restart is needed to apply \"pooled.limits.mail.size\"");
        assertThat(pool.options().leaseTimeout()).hasSeconds(1);
        assertThat(pool.options().max()).isEqualTo(3);
    }

    @Test
    void aLazyPoolStartsWithTheLatestSettings() throws IOException {
        start(LAZY);

        refreshWith(READ + "lease-timeout=1s");

        assertThat(bean(ReadPoolMailTransportPool.class).options().leaseTimeout())
                .hasSeconds(1);
    }

    @Test
    void aBadSettingIsLoggedAndHoldsUpNoOtherPool(CapturedOutput output) throws IOException {
        start();

        refreshWith(READ + "max=1", "pooled.rendrer.min=1", "pooled.renderer.max=9");

        assertThat(output).contains("min (2) must not be greater than max (1)", "Did you mean pooled.renderer.min?");
        assertThat(bean(ReadPoolMailTransportPool.class).options().max()).isEqualTo(20);
        assertThat(bean(RendererPool.class).options().max()).isEqualTo(9);
    }

    @ParameterizedTest
    @ValueSource(strings = {READ + "fair", "pooled.defaults.fair", "pooled.ignore-unknown-pools"})
    void aBadFlagIsLoggedAndHoldsUpNoOtherBean(String key, CapturedOutput output) throws IOException {
        application.sources(Listener.class);
        start();
        bean(RendererPool.class).lease().release();

        refreshWith(key + "=maybe", "password=new");
        bean(RendererPool.class).lease().release();

        assertThat(output).contains("ignored a bad setting", key);
        assertThat(events()).contains("old heard Renderer", "new heard Renderer");
    }

    @ParameterizedTest
    @ValueSource(strings = {READ + "max", "spring.datasource.pooled.max"})
    void aPlaceholderThatCannotBeResolvedIsLoggedToo(String key, CapturedOutput output) throws IOException {
        startWithDatabase("jdbc:h2:mem:unresolved");

        refreshWith(key + "=${" + key + "}", "pooled.renderer.max=9");

        assertThat(output).contains("ignored a bad setting");
        assertThat(bean(RendererPool.class).options().max()).isEqualTo(9);
    }

    @Test
    void bootsDataSourceTakesNewBoundsAndCredentials(CapturedOutput output) throws IOException {
        String url = "spring.datasource.url=jdbc:h2:mem:rotated;DB_CLOSE_DELAY=-1";
        String user = "spring.datasource.username=app";
        write(url, user, "spring.datasource.password=first-secret");
        start("--spring.autoconfigure.exclude=", "--spring.datasource.type=" + PooledDataSource.class.getName());
        PooledDataSource dataSource = bean(PooledDataSource.class);
        bean(JdbcTemplate.class).execute("ALTER USER app SET PASSWORD 'second-secret'");
        String password = "spring.datasource.password=second-secret";

        refreshWith(
                url,
                user,
                password,
                "pooled.defaults.max=12",
                "spring.datasource.pooled.min=3",
                "spring.datasource.pooled.keepAlive=1m",
                "spring.datasource.hikari.connection-timeout=45000",
                "spring.datasource.pooled.inlineReadyCheck=true");
        await().until(() -> dataSource.stats().available() == 3);
        assertThat(dataSource.pool().options().max()).isEqualTo(12);
        assertThat(dataSource.pool().options().keepAlive()).hasMinutes(1);
        assertThat(dataSource.pool().options().leaseTimeout()).hasSeconds(45);
        assertThat(output)
                .contains("A restart is needed to apply \"spring.datasource.pooled.inlineReadyCheck\"")
                .doesNotContain("-secret", "Wrong user name");

        refreshWith(url, user, password);
        assertThat(dataSource.pool().options().min()).isZero();
        assertThat(dataSource.pool().options().keepAlive()).hasMinutes(2);
        assertThat(dataSource.pool().options().max()).isEqualTo(10);
        bean(JdbcTemplate.class).execute("SET DB_CLOSE_DELAY 0");
    }

    @Test
    void aLoginChangesAsAWholeAndOnlyIfTheDatabaseAcceptsIt(CapturedOutput output) throws IOException {
        String url = "spring.datasource.url=jdbc:h2:mem:vault;DB_CLOSE_DELAY=-1";
        String size = "spring.datasource.hikari.maximum-pool-size=";
        write(url, "spring.datasource.username=old", "spring.datasource.password=old-secret", size + 1);
        start("--spring.autoconfigure.exclude=", "--spring.datasource.type=" + PooledDataSource.class.getName());
        PooledDataSource dataSource = bean(PooledDataSource.class);
        JdbcTemplate jdbc = bean(JdbcTemplate.class);
        String who = "SELECT CURRENT_USER || SESSION_ID()";
        String working = jdbc.queryForObject(who, String.class);
        String user = "spring.datasource.username=next";
        String password = "spring.datasource.password=next-secret";

        refreshWith(url, user, password, size + 1);
        assertThat(output).contains("refused the new login").doesNotContain("-secret", "restart");
        assertThat(dataSource.getUsername() + dataSource.getPassword()).isEqualTo("oldold-secret");
        assertThat(jdbc.queryForObject(who, String.class)).isEqualTo(working);

        jdbc.execute("CREATE USER \"NEXT\" PASSWORD 'next-secret' ADMIN");
        refreshWith(url, user, password, size + 2);
        assertThat(jdbc.queryForObject(who, String.class)).startsWith("NEXT");
        assertThat(dataSource.pool().options().min()).isEqualTo(2);
        jdbc.execute("SET DB_CLOSE_DELAY 0");
    }

    static class Stock {
        @Bean
        @ConfigurationProperties("app.stock")
        PooledDataSource stock() {
            return new PooledDataSource();
        }
    }

    @Test
    void anApplicationsOwnDataSourceIsResizedAndKeepsItsDatabase(CapturedOutput output) throws IOException {
        application.sources(Stock.class);
        String url = "app.stock.url=jdbc:h2:mem:refreshed";
        write(url, "app.stock.username=app", "app.stock.max=7");
        start();
        PooledDataSource stock = bean(PooledDataSource.class);

        refreshWith(url, "app.stock.username=app", "app.stock.max=few");
        assertThat(output).contains("\"app.stock.max\": max must be a whole number");
        assertThat(stock.pool().options().max()).isEqualTo(7);

        refreshWith("app.stock.url=jdbc:h2:mem:moved", "app.stock.username=other", "app.stock.max=4");
        assertThat(stock.pool().options().max()).isEqualTo(4);
        assertThat(output).contains("A restart is needed to apply \"app.stock.url\", \"app.stock.username\"");
        assertThat(bean(JdbcTemplate.class).queryForObject("SELECT CURRENT_USER || '@' || DATABASE()", String.class))
                .isEqualTo("APP@REFRESHED");
    }

    static class SetInCode {
        @Bean
        @ConfigurationProperties("app.coded")
        PooledDataSource stock() {
            PooledDataSource stock = new PooledDataSource();
            stock.setUrl("jdbc:h2:mem:coded");
            stock.setMax(30);
            stock.setLeaseTimeout("3s");
            stock.setDriverProperties(Map.of("MODE", "Oracle"));
            return stock;
        }
    }

    @Test
    void whatABeanMethodSetsOutlastsOtherKeysAndNewDefaults() throws IOException {
        application.sources(SetInCode.class);
        String forDriver = "app.coded.data-source-properties.QUERY_TIMEOUT=5000";
        write(forDriver, "pooled.defaults.max=50", "app.coded.minimum-idle=12");
        start();
        Pool<?> stock = bean(PooledDataSource.class).pool();
        assertThat(stock.options()).returns(12, PoolOptions::min).returns(30, PoolOptions::max);
        assertThat(bean(JdbcTemplate.class)
                        .queryForList(
                                "SELECT setting_value FROM information_schema.settings WHERE setting_name IN ('MODE', 'QUERY_TIMEOUT')",
                                String.class))
                .containsExactlyInAnyOrder("Oracle", "5000");

        refreshWith(
                forDriver, "pooled.defaults.max=50", "app.coded.minimum-idle=1", "pooled.defaults.lease-timeout=9s");

        assertThat(stock.options()).returns(1, PoolOptions::min).returns(30, PoolOptions::max);
        assertThat(stock.options().leaseTimeout()).hasSeconds(3);
    }

    @Test
    void pooledsOwnKeyRaisesASizeThatHikarisHasSet() throws IOException {
        String size = "spring.datasource.hikari.maximum-pool-size=2";
        write(size);
        startWithDatabase("jdbc:h2:mem:raised");

        refreshWith(size, "spring.datasource.pooled.max=30");

        assertThat(bean(PooledDataSource.class).pool().options().max()).isEqualTo(30);
    }

    /** Stands for {@code DataSourceProperties}, whose package differs between versions of Boot. */
    static class Address {
        String url;
        String password;

        public void setUrl(String url) {
            this.url = url;
        }

        public void setPassword(String password) {
            this.password = password;
        }
    }

    static class FromProperties {
        @Bean
        @ConfigurationProperties("app.second")
        Address address() {
            return new Address();
        }

        @Bean
        @ConfigurationProperties("app.second.configuration")
        PooledDataSource second(Address address) {
            PooledDataSource second = new PooledDataSource();
            second.setUrl(address.url);
            second.setUsername("app");
            second.setPassword(address.password);
            return second;
        }
    }

    @Test
    void aDataSourceThatIsBuiltFromAnotherBeansPropertiesTakesTheirNewPassword() throws IOException {
        application.sources(FromProperties.class);
        String url = "app.second.url=jdbc:h2:mem:built";
        write(url, "app.second.password=first");
        start();
        bean(JdbcTemplate.class).execute("ALTER USER app SET PASSWORD 'second'");

        refreshWith(url, "app.second.password=second");

        assertThat(bean(PooledDataSource.class).getPassword()).isEqualTo("second");
    }

    @Test
    void aSizeThatDoesNotFitABoundThatIsGoneHoldsUpNoOtherChange() throws IOException {
        String size = "spring.datasource.hikari.maximum-pool-size=4";
        write(size);
        startWithDatabase("jdbc:h2:mem:lowered");

        refreshWith(size, "spring.datasource.pooled.max=2", "spring.datasource.pooled.lease-timeout=7s");

        PoolOptions options = bean(PooledDataSource.class).pool().options();
        assertThat(options.leaseTimeout()).hasSeconds(7);
        assertThat(options.max()).isEqualTo(4);
    }

    static class OverridingTheUrl extends FromProperties {
        @Override
        @Bean
        PooledDataSource second(Address address) {
            address.url = "jdbc:h2:mem:elsewhere";
            return super.second(address);
        }
    }

    @Test
    void aUrlThatIsOverriddenMayHaveAnUnsetPlaceholder() throws IOException {
        application.sources(OverridingTheUrl.class);
        write("app.second.url=${UNSET_URL}", "app.second.password=first");

        start();

        assertThat(bean(JdbcTemplate.class).queryForObject("SELECT DATABASE()", String.class))
                .isEqualTo("ELSEWHERE");
    }
}
