package dev.pooled.jdbc;

import dev.pooled.Pool;

/** What to ask {@code DataSource.unwrap} for, to reach the pool behind a wrapper that unwraps only to interfaces. */
public interface PoolOwner {
    /**
     * Returns the pool, for metrics, {@code resize} and {@code whenOldItemsGone}, and starts it if need be. Its items are
     * of no use to a caller: borrow with {@code getConnection}.
     */
    Pool<?> pool();

    /** Says whether connections are lent with auto-commit on. */
    boolean isAutoCommit();
}
