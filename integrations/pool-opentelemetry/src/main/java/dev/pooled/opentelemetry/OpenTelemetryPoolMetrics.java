package dev.pooled.opentelemetry;

import dev.pooled.KeyedPool;
import dev.pooled.ManagedPool;
import dev.pooled.Pool;
import io.opentelemetry.api.OpenTelemetry;
import java.util.Objects;

/**
 * Reports a pool to OpenTelemetry: {@code new OpenTelemetryPoolMetrics(pool).bindTo(openTelemetry)}.
 *
 * <p>Instruments are {@code pool.<metric>} in the scope {@code dev.pooled}, with the attribute {@code pool=<id>}.
 * Nobody needs to keep this object, and binding again changes nothing. Open pools with one id are added up, and a warning
 * is logged. As in OpenTelemetry's conventions for connection pools, numbers of items and callers and the bounds are
 * up-down counters, and times are histograms in seconds.
 *
 * <p>The up-down counters and gauges outlast the pool, so that a reader can export their last values. They end once five
 * minutes have passed and they have been collected three times, or when 256 other ids have closed since. The API cannot
 * withdraw a counter or a histogram, so those stand still until a new pool of the same id carries them on.
 */
public final class OpenTelemetryPoolMetrics {
    private final ManagedPool pool;

    /** Reports the given pool, once bound. */
    public OpenTelemetryPoolMetrics(Pool<?> pool) {
        this.pool = Objects.requireNonNull(pool, "pool");
    }

    /** Reports the given keyed pool, once bound, in one set of series for all keys. */
    public OpenTelemetryPoolMetrics(KeyedPool<?, ?> pool) {
        this.pool = Objects.requireNonNull(pool, "pool");
    }

    /** Reports the pool from now on. */
    public void bindTo(OpenTelemetry openTelemetry) {
        Objects.requireNonNull(openTelemetry, "openTelemetry");
        new OpenTelemetryExport(pool.id(), openTelemetry, System::nanoTime).bind(pool);
    }
}
