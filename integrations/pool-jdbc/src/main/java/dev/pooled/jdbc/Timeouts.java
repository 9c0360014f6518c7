package dev.pooled.jdbc;

import dev.pooled.PoolOptions;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** The pool's timeouts in JDBC's units, where zero means none. */
final class Timeouts {
    /** A pool's options are known only once it has started. Until then its own timeouts bound the wait, and this the driver. */
    private static final Duration WHILE_STARTING = Duration.ofMinutes(2);

    private volatile Duration upkeep = WHILE_STARTING;
    private volatile Duration creation = WHILE_STARTING;

    void follow(PoolOptions options) {
        upkeep = options.preparationTimeout();
        creation = options.creationTimeout();
    }

    /** For a check, a reset or a close. */
    int upkeepMillis() {
        return in(TimeUnit.MILLISECONDS, upkeep);
    }

    int upkeepSeconds() {
        return in(TimeUnit.SECONDS, upkeep);
    }

    /** For opening and setting up a connection. */
    int creationMillis() {
        return in(TimeUnit.MILLISECONDS, creation);
    }

    int creationSeconds() {
        return in(TimeUnit.SECONDS, creation);
    }

    /** Rounds up. Drivers turn seconds into an int of milliseconds, so anything too long for that counts as none. */
    private static int in(TimeUnit unit, Duration timeout) {
        if (TimeUnit.MILLISECONDS.convert(timeout) >= Integer.MAX_VALUE - 1000) {
            return 0;
        }
        return (int) unit.convert(timeout.minusNanos(1)) + 1;
    }
}
