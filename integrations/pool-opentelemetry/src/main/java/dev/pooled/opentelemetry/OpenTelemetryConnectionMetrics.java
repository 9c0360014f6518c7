package dev.pooled.opentelemetry;

import dev.pooled.Pool;
import io.opentelemetry.api.OpenTelemetry;
import java.util.Objects;

/**
 * Reports a data source's pool as the {@code db.client.connection.*} metrics of the semantic conventions:
 * {@code new OpenTelemetryConnectionMetrics(dataSource.pool()).bindTo(openTelemetry)}.
 *
 * <p>They are {@code count}, {@code max}, {@code idle.max}, {@code idle.min}, {@code pending_requests},
 * {@code timeouts}, {@code create_time}, {@code wait_time} and {@code use_time}. The three histograms have buckets from
 * 100 microseconds to 30 s.
 *
 * <p>The pool's id is the attribute {@code db.client.connection.pool.name}. The series come and go as those of
 * {@link OpenTelemetryPoolMetrics} do, and a pool may have both.
 */
public final class OpenTelemetryConnectionMetrics {
    private final Pool<?> pool;

    /** Reports the given pool, once bound. */
    public OpenTelemetryConnectionMetrics(Pool<?> pool) {
        this.pool = Objects.requireNonNull(pool, "pool");
    }

    /** Reports the pool from now on. */
    public void bindTo(OpenTelemetry openTelemetry) {
        new ConnectionExport(pool.id(), Objects.requireNonNull(openTelemetry, "openTelemetry")).bind(pool);
    }
}
