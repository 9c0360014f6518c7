package dev.pooled.spring;

import dev.pooled.KeyedPool;
import dev.pooled.ManagedPool;
import dev.pooled.Pool;
import dev.pooled.PoolRegistry;
import org.springframework.core.ResolvableType;

/** Treats pools with and without keys alike. */
final class PoolKinds {
    private PoolKinds() {}

    /** A test's mock has no id, and nothing to report or close. */
    static boolean isReal(ManagedPool pool) {
        return (pool instanceof Pool || pool instanceof KeyedPool) && pool.id() != null;
    }

    static ResolvableType itemTypeOf(ResolvableType poolType) {
        ResolvableType keyed = poolType.as(KeyedPool.class);
        return keyed.resolve() == null ? poolType.as(Pool.class).getGeneric(0) : keyed.getGeneric(1);
    }

    @SuppressWarnings("unchecked") // The bean's declaration gave the type.
    static void register(PoolRegistry registry, ManagedPool pool, Class<?> itemType) {
        if (pool instanceof KeyedPool<?, ?> keyed) {
            registry.register(keyed, (Class<Object>) itemType);
        } else {
            registry.register((Pool<?>) pool, (Class<Object>) itemType);
        }
    }
}
