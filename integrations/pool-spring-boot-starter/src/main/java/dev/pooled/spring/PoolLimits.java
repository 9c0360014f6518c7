package dev.pooled.spring;

import dev.pooled.SharedLimit;
import java.util.Optional;

/** A bean that gives generated pools their shared limits. While there is one, it owns the keys under {@link #PREFIX}. */
public interface PoolLimits {
    /** Where limits are configured. */
    String PREFIX = "pooled.limits";

    /** Returns the limit that the pool with this id joins, if any. */
    Optional<SharedLimit> limitOf(String poolId);
}
