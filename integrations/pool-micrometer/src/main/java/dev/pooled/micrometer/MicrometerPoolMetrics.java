package dev.pooled.micrometer;

import dev.pooled.KeyedPool;
import dev.pooled.ManagedPool;
import dev.pooled.Pool;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Objects;

/**
 * Reports a pool to Micrometer: {@code new MicrometerPoolMetrics(pool).bindTo(registry)}.
 *
 * <p>Every meter exists from the moment of binding, and nobody needs to keep this object. Binding a pool to the same
 * registry again changes nothing. Open pools with one id are added up, and a warning is logged.
 *
 * <p>The meters outlast the pool, so that the registry can publish their last values. They are removed once five minutes
 * have passed and the registry has read them three times, unless a new pool of that id carries them on. A registry keeps
 * those of at most 256 closed ids.
 *
 * <p>Any reader counts towards the three, so beside Prometheus keep a push interval under 2.5 minutes.
 */
public final class MicrometerPoolMetrics implements MeterBinder {
    /** Where a meter carries the pool's id. */
    public enum Naming {
        /** Meters are {@code pool.<metric>}, with the tag {@code pool=<id>}. */
        ID_AS_TAG,
        /** Meters are {@code <id>.<metric>}, for back ends without tags. */
        ID_AS_PREFIX
    }

    private final ManagedPool pool;
    private final Naming naming;

    /** Reports the pool with its id as a tag. */
    public MicrometerPoolMetrics(Pool<?> pool) {
        this(pool, Naming.ID_AS_TAG);
    }

    /** Reports the pool with the given naming. */
    public MicrometerPoolMetrics(Pool<?> pool, Naming naming) {
        this((ManagedPool) pool, naming);
    }

    /** Reports a keyed pool with its id as a tag, in one set of meters for all keys. */
    public MicrometerPoolMetrics(KeyedPool<?, ?> pool) {
        this(pool, Naming.ID_AS_TAG);
    }

    /** Reports a keyed pool with the given naming. */
    public MicrometerPoolMetrics(KeyedPool<?, ?> pool, Naming naming) {
        this((ManagedPool) pool, naming);
    }

    private MicrometerPoolMetrics(ManagedPool pool, Naming naming) {
        this.pool = Objects.requireNonNull(pool, "pool");
        this.naming = Objects.requireNonNull(naming, "naming");
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        new MicrometerExport(pool.id(), Objects.requireNonNull(registry, "registry"), naming).bind(pool);
    }
}
