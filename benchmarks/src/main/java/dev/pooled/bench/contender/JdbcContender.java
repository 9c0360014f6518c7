package dev.pooled.bench.contender;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.micrometer.MicrometerMetricsTrackerFactory;
import dev.pooled.bench.item.StubDriver;
import dev.pooled.jdbc.PooledDataSource;
import dev.pooled.micrometer.MicrometerPoolMetrics;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration.ConnectionValidator;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The JDBC pools. Pooled and HikariCP run at their defaults: 10 connections, a check after 500 ms, and a lifetime. */
public enum JdbcContender {
    POOLED,
    HIKARI,
    AGROAL;

    /**
     * Starts a pool, which is {@code AutoCloseable}.
     *
     * @param url null for the stub driver
     * @param registry null for no metrics
     */
    public DataSource open(@Nullable String url, @Nullable MeterRegistry registry) throws SQLException {
        return switch (this) {
            case POOLED -> pooled(url, registry);
            case HIKARI -> hikari(url, registry);
            case AGROAL -> agroal(url);
        };
    }

    private static DataSource pooled(@Nullable String url, @Nullable MeterRegistry registry) {
        PooledDataSource pool = new PooledDataSource();
        pool.setUrl(url);
        pool.setDataSource(url == null ? StubDriver.dataSource() : null);
        if (registry != null) {
            new MicrometerPoolMetrics(pool.pool()).bindTo(registry);
        }
        return pool;
    }

    private static DataSource hikari(@Nullable String url, @Nullable MeterRegistry registry) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url);
        config.setDataSource(url == null ? StubDriver.dataSource() : null);
        if (registry != null) {
            config.setMetricsTrackerFactory(new MicrometerMetricsTrackerFactory(registry));
        }
        // This constructor gives HikariCP's fast path; the one without arguments does not.
        return new HikariDataSource(config);
    }

    /** It has no default size, check or lifetime, so it gets those of the others. */
    private static DataSource agroal(@Nullable String url) throws SQLException {
        return AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                .connectionPoolConfiguration(pool -> pool.maxSize(10)
                        .connectionValidator(ConnectionValidator.defaultValidator())
                        .idleValidationTimeout(Duration.ofMillis(500))
                        .maxLifetime(Duration.ofMinutes(30))
                        .connectionFactoryConfiguration(factory -> url == null
                                ? factory.connectionProviderClass(
                                        StubDriver.dataSource().getClass())
                                : factory.jdbcUrl(url))));
    }
}
