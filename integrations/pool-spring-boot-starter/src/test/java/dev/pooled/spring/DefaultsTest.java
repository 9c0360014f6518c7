package dev.pooled.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.PoolOptions;
import dev.pooled.annotation.Pooled;
import dev.pooled.jdbc.PooledDataSource;
import dev.pooled.spring.app.ReadPoolMailTransportPool;
import dev.pooled.spring.app.RendererPool;
import dev.pooled.spring.app.WritePoolMailTransportPool;
import dev.pooled.spring.keyed.HostLinePool;
import dev.pooled.spring.keyed.KeyedBeans;
import dev.pooled.spring.keyed.TenantLinePool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;

/** The keys under {@code pooled.defaults}. */
class DefaultsTest extends ApplicationTestBase {
    @Test
    void theyYieldToTheAnnotationAndToAPoolsOwnKeysFromAnySource() {
        variables.put("POOLED_DEFAULTS_LEAK_THRESHOLD", "1m");
        start("--spring.profiles.active=production", "--pooled.defaults.max=7", "--pooled.Defaults.leaseTimeout=2 s");

        PoolOptions unset = bean(RendererPool.class).options();
        assertThat(unset.max()).isEqualTo(7);
        assertThat(unset.leaseTimeout()).hasSeconds(2);
        assertThat(unset.leakThreshold()).hasMinutes(1);
        assertThat(bean(WritePoolMailTransportPool.class).options().max()).isOne();
        assertThat(bean(ReadPoolMailTransportPool.class).options().leaseTimeout())
                .hasSeconds(90);
    }

    @Test
    void maxPerKeyReachesOnlyKeyedPools() {
        application.sources(KeyedBeans.class);
        start("--pooled.defaults.max-per-key=5");

        assertThat(bean(HostLinePool.class).options().maxPerKey()).isEqualTo(5);
        assertThat(bean(TenantLinePool.class).options().maxPerKey()).isEqualTo(2);
        assertThat(bean(RendererPool.class).options().maxPerKey()).isEqualTo(PoolOptions.UNLIMITED);
    }

    @Test
    void theyReachBootsDataSourceAndYieldToItsKeys() {
        startWithDatabase(
                "jdbc:h2:mem:defaults",
                "--pooled.defaults.max=7",
                "--pooled.defaults.max-per-key=5",
                "--pooled.defaults.lease-timeout=2s",
                "--spring.datasource.pooled.max=3");

        PoolOptions options = bean(PooledDataSource.class).pool().options();
        assertThat(options.max()).isEqualTo(3);
        assertThat(options.leaseTimeout()).hasSeconds(2);
        assertThat(options.maxLifetime()).hasMinutes(30);
    }

    /** That is how YAML gives a section whose lines are all commented out. */
    @ParameterizedTest
    @ValueSource(strings = {"pooled.defaults", "spring.datasource.pooled"})
    void anEmptySectionLeavesTheDataSourceAsItIs(String section) {
        startWithDatabase("jdbc:h2:mem:empty", "--" + section + "=");

        assertThat(bean(PooledDataSource.class).pool().options().max()).isEqualTo(10);
    }

    static class OwnDataSource {
        @Bean
        PooledDataSource dataSource() {
            PooledDataSource own = new PooledDataSource();
            own.setUrl("jdbc:h2:mem:own");
            own.setMax(2);
            return own;
        }
    }

    @Test
    void theyNeverOverrideWhatCodeHasSet() {
        application.sources(OwnDataSource.class);
        start("--pooled.defaults.max=7");

        assertThat(bean(PooledDataSource.class).pool().options().max()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "pooled.defaults.mxa, 4, Did you mean max?",
        "pooled.default.max, 4, Did you mean pooled.defaults.max?",
        "pooled.defaults.lease-timeout, 30, with a unit",
        "pooled.defaults.max-per-key, few, whole number",
        "pooled.defaults.min, 2, min (2) must not be greater than max (1)"
    })
    void aMistakeStopsEvenALazyStartUp(String key, String value, String advice) {
        assertStartUpReport(LAZY, "--" + key + "=" + value).contains(key, advice);
    }

    @Pooled(defaultFactory = true, spring = true)
    static class Defaults {}

    @Test
    void aPoolCannotHaveTheirPrefix() {
        application.sources(DefaultsPoolConfiguration.class);

        assertStartUpReport().contains("pooled.defaults", "Give the pool Defaults a name");
    }
}
