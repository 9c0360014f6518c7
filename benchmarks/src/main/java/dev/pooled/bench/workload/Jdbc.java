package dev.pooled.bench.workload;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.micrometer.MicrometerMetricsTrackerFactory;
import dev.pooled.bench.contender.Contender;
import dev.pooled.bench.item.ConnectionPool;
import dev.pooled.bench.item.StubDriver;
import dev.pooled.micrometer.MicrometerPoolMetrics;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.util.concurrent.Callable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Gets and closes a JDBC connection: a generated client beside {@code HikariDataSource}. */
@State(Scope.Benchmark)
public class Jdbc {
    private static final int SIZE = 8;

    @Param("POOLED")
    public Contender contender;

    @Param("false")
    public boolean metrics;

    private final MeterRegistry registry = new SimpleMeterRegistry();
    private Callable<Connection> connections;
    private AutoCloseable pool;

    @Setup
    public void open() {
        switch (contender) {
            case POOLED -> {
                ConnectionPool generated = new ConnectionPool(
                        new StubDriver(), builder -> builder.min(SIZE).max(SIZE));
                if (metrics) {
                    new MicrometerPoolMetrics(generated).bindTo(registry);
                }
                connections = generated::client;
                pool = generated;
            }
            case HIKARI -> {
                HikariConfig config = new HikariConfig();
                config.setDataSource(StubDriver.dataSource());
                config.setMaximumPoolSize(SIZE);
                if (metrics) {
                    config.setMetricsTrackerFactory(new MicrometerMetricsTrackerFactory(registry));
                }
                // This constructor gives HikariCP's fast path; the one without arguments does not.
                HikariDataSource dataSource = new HikariDataSource(config);
                connections = dataSource::getConnection;
                pool = dataSource;
            }
            default -> throw new IllegalArgumentException(contender + " has no JDBC set-up");
        }
    }

    @TearDown
    public void close() throws Exception {
        boolean metered = !registry.getMeters().isEmpty();
        pool.close();
        if (metered != metrics) {
            throw new IllegalStateException("Meters were " + (metered ? "" : "not ") + "registered");
        }
    }

    @Benchmark
    public void getAndClose() throws Exception {
        connections.call().close();
    }
}
