package dev.pooled.spring;

import dev.pooled.KeyedPool;
import dev.pooled.ManagedPool;
import dev.pooled.option.Option;
import dev.pooled.option.OptionKeys;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.core.env.ConfigurableEnvironment;

/** The generated pools' latest good settings, and those that each running pool has. */
final class CurrentSettings {
    private static final Set<Option> BOUNDS = Set.of(Option.MIN, Option.MAX, Option.MAX_PER_KEY);

    private final ConfigurableEnvironment environment;
    private final List<PoolProperties> pools;
    private final boolean hasLimits;
    private final boolean knowsAllPools;

    // By pool id.
    private final Map<String, PoolSettings> latest = new ConcurrentHashMap<>();
    private final Map<String, Map<Option, Object>> inForce = new ConcurrentHashMap<>();

    /** A test slice does not know all pools, so it cannot tell that a key belongs to none. */
    CurrentSettings(
            ConfigurableEnvironment environment, List<PoolProperties> pools, boolean hasLimits, boolean knowsAllPools) {
        this.environment = environment;
        this.pools = pools;
        this.hasLimits = hasLimits;
        this.knowsAllPools = knowsAllPools;
        EnvironmentSettings settings = new EnvironmentSettings(environment);
        settings.checkKeys(pools, hasLimits, knowsAllPools);
        pools.forEach(pool -> latest.put(pool.poolId(), settings.of(pool)));
    }

    PoolSettings forStartOf(String poolId) {
        PoolSettings settings = Objects.requireNonNull(latest.get(poolId), poolId);
        Map<Option, Object> values = new EnumMap<>(Option.class);
        for (Option option : Option.values()) {
            values.put(option, settings.valueOf(option));
        }
        inForce.put(poolId, values);
        return settings;
    }

    /** Reads the environment again. A pool with a bad setting stays as it is, and is among those returned. */
    List<PoolProperties> refresh(List<ManagedPool> running, Collection<String> changedKeys) {
        EnvironmentSettings settings = new EnvironmentSettings(environment);
        try {
            settings.checkKeys(pools, hasLimits, knowsAllPools);
        } catch (IllegalArgumentException | BindException problem) {
            RefreshLog.refused(problem);
        }
        List<PoolProperties> refused = new ArrayList<>();
        for (PoolProperties pool : pools) {
            try {
                latest.put(pool.poolId(), settings.of(pool));
            } catch (IllegalArgumentException | BindException problem) {
                RefreshLog.refused(problem);
                refused.add(pool);
            }
        }
        for (ManagedPool pool : running) {
            Map<Option, Object> values = inForce.get(pool.id());
            if (values != null && !pool.isClosed()) {
                update(pool, values, Objects.requireNonNull(latest.get(pool.id())));
            }
        }
        if (hasLimits) {
            RefreshLog.needRestart(changedKeys.stream()
                    .filter(EnvironmentSettings.LIMITS::covers)
                    .toList());
        }
        return refused;
    }

    /** Compares with the earlier settings and not with the pool, so that a {@code resize} in code outlasts a refresh. */
    private static void update(ManagedPool pool, Map<Option, Object> values, PoolSettings wanted) {
        OptionKeys keys = OptionKeys.forPool(pool.id());
        List<String> resized = new ArrayList<>();
        List<String> fixed = new ArrayList<>();
        values.forEach((option, value) -> {
            if (!value.equals(wanted.valueOf(option))) {
                (BOUNDS.contains(option) ? resized : fixed).add(keys.keyOf(option));
            }
        });
        if (!resized.isEmpty()) {
            int min = (Integer) wanted.valueOf(Option.MIN);
            int max = (Integer) wanted.valueOf(Option.MAX);
            if (pool instanceof KeyedPool<?, ?> keyed) {
                keyed.resize(min, max, (Integer) wanted.valueOf(Option.MAX_PER_KEY));
            } else {
                pool.resize(min, max);
            }
            BOUNDS.forEach(bound -> values.put(bound, wanted.valueOf(bound)));
        }
        RefreshLog.applied(resized);
        RefreshLog.needRestart(fixed);
    }
}
