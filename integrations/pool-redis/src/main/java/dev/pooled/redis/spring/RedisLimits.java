package dev.pooled.redis.spring;

import static dev.pooled.option.OptionText.quote;
import static dev.pooled.redis.spring.LimitProperties.fold;

import dev.pooled.SharedLimit;
import dev.pooled.redis.RedisSharedLimit;
import dev.pooled.spring.PoolLimits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** The limits of one application, and which pool joins which. */
final class RedisLimits implements PoolLimits, AutoCloseable {
    private final List<RedisSharedLimit> limits = new ArrayList<>();
    private final Map<String, Assignment> byPool = new HashMap<>();

    private record Assignment(String pool, String key, RedisSharedLimit limit) {}

    RedisLimits(Map<String, LimitProperties> properties) {
        properties.forEach((key, limit) -> {
            try {
                add(key, limit);
            } catch (IllegalArgumentException problem) {
                close();
                throw new IllegalArgumentException(quote(PREFIX + "." + key) + ": " + problem.getMessage());
            }
        });
    }

    private void add(String key, LimitProperties properties) {
        List<String> pools = properties.requiredPools();
        RedisSharedLimit limit = properties.connect(key);
        limits.add(limit);
        for (String pool : pools) {
            Assignment other = byPool.put(fold(pool), new Assignment(pool, key, limit));
            if (other != null && !other.key.equals(key)) {
                throw new IllegalArgumentException(
                        "a pool can join one limit, but " + quote(pool) + " is also in " + quote(other.key));
            }
        }
    }

    @Override
    public Optional<SharedLimit> limitOf(String poolId) {
        return Optional.ofNullable(byPool.get(fold(poolId))).map(Assignment::limit);
    }

    /** A mistyped name would otherwise leave a pool without its limit, and nobody would know. */
    void requirePoolsAmong(Collection<String> names) {
        List<String> folded = names.stream().map(LimitProperties::fold).toList();
        byPool.forEach((pool, assignment) -> {
            if (!folded.contains(pool)) {
                throw new IllegalArgumentException(quote(PREFIX + "." + assignment.key + ".pools") + " has "
                        + quote(assignment.pool) + ", which is neither a pool with spring = true nor a"
                        + " PooledDataSource bean. Those are " + new TreeSet<>(names));
            }
        });
    }

    List<RedisSharedLimit> all() {
        return limits;
    }

    @Override
    public void close() {
        limits.forEach(RedisSharedLimit::close);
    }
}
