package dev.pooled.micrometer;

import dev.pooled.Pool;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Objects;

/**
 * Reports a data source's pool as HikariCP reports its own, for dashboards and alerts that read
 * {@code hikaricp.connections*}: {@code new HikariMeters(dataSource.pool(), "HikariPool-1").bindTo(registry)}.
 *
 * <p>The meters are {@code hikaricp.connections} and its {@code .idle}, {@code .active}, {@code .pending},
 * {@code .min}, {@code .max}, {@code .acquire}, {@code .usage}, {@code .creation} and {@code .timeout}. A timeout adds
 * {@code leaseTimeout} to {@code .acquire}.
 *
 * <p>They come and go as those of {@link MicrometerPoolMetrics} do, and may stand beside a real HikariCP pool's.
 */
public final class HikariMeters implements MeterBinder {
    private final Pool<?> pool;
    private final String poolName;

    /** Reports the pool with this name in the tag {@code pool}. */
    public HikariMeters(Pool<?> pool, String poolName) {
        this.pool = Objects.requireNonNull(pool, "pool");
        this.poolName = Objects.requireNonNull(poolName, "poolName");
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        new HikariExport(poolName, Objects.requireNonNull(registry, "registry")).bind(pool);
    }
}
