package dev.pooled.engine.core;

import dev.pooled.PoolException;

/** Why a caller gets nothing. The exception is made later and off the lock, so it shows that caller's stack. */
@FunctionalInterface
public interface Refusal {
    PoolException toException();
}
