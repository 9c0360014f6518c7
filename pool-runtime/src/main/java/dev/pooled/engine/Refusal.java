package dev.pooled.engine;

import dev.pooled.PoolException;

/** Why a caller gets nothing. The exception is made later and off the lock, so it shows that caller's stack. */
@FunctionalInterface
interface Refusal {
    PoolException toException();
}
