package dev.pooled.engine.core;

import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.share.Share;
import org.jspecify.annotations.Nullable;

/**
 * All that a partition must remember while nothing is going on. The other parts of a key's partition are dropped then,
 * and made anew when they are needed, so that a key at rest takes little memory.
 */
@UnderLock
final class Stock<T> {

    /** Null if the partition has its places to itself. */
    final @Nullable Share share;

    /** Rings for work that matters only while the pool is in use. */
    final Scheduler.Alarm upkeep;

    boolean closed;

    /** Set once the key has left its pool. Its next caller gets a new partition. */
    boolean forgotten;

    /** How often the partition has been cleared. */
    int generation;

    long created;

    /** Items that were created and made ready. */
    long admitted;

    /** Times that a caller took a place and did not get as far as a lease. */
    long turnsWithoutLease;

    /** The leases that have been added to those of all keys. */
    long leasesCounted;

    // How long the latest success took.
    long checkTook;
    long creationTook;

    long nextSweep = Time.NEVER;

    Stock(Setup<T> setup, Runnable tick) {

        this.share = setup.common().total == null ? null : new Share(setup.idle(), setup.gate(), tick);
        this.upkeep = setup.environment().scheduler().weakAlarm(tick);
    }
}
