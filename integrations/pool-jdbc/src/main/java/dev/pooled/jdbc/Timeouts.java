package dev.pooled.jdbc;

import dev.pooled.PoolOptions;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The pool's timeouts in JDBC's units, where zero means none. They are the defaults until the pool has started. */
final class Timeouts {
    private volatile PoolOptions options = PoolOptions.defaults();

    void follow(PoolOptions options) {
        this.options = options;
    }

    /** For a check or a reset. */
    int upkeepMillis() {
        return in(TimeUnit.MILLISECONDS, options.preparationTimeout());
    }

    int upkeepSeconds() {
        return in(TimeUnit.SECONDS, options.preparationTimeout());
    }

    /** For opening, setting up or closing a connection. */
    int creationMillis() {
        return in(TimeUnit.MILLISECONDS, options.creationTimeout());
    }

    int creationSeconds() {
        return in(TimeUnit.SECONDS, options.creationTimeout());
    }

    /** Rounds up. Drivers turn seconds into an int of milliseconds, so anything too long for that counts as none. */
    private static int in(TimeUnit unit, Duration timeout) {
        if (TimeUnit.MILLISECONDS.convert(timeout) >= Integer.MAX_VALUE - 1000) {
            return 0;
        }
        return (int) unit.convert(timeout.minusNanos(1)) + 1;
    }
}
