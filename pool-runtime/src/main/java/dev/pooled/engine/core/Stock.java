package dev.pooled.engine.core;

import dev.pooled.engine.exec.Time;
import dev.pooled.engine.share.Share;
import org.jspecify.annotations.Nullable;

/**
 * All that a partition must remember while nothing is going on. The other parts of a key's partition are dropped then,
 * and made anew when they are needed, so that a key at rest takes little memory.
 */
@UnderLock
final class Stock {
    /** Null if the partition has its places to itself. */
    final @Nullable Share share;

    final Outbox outbox;

    boolean closed;

    /** Set once the key has left its pool. Its next caller gets a new partition. */
    boolean forgotten;

    /** Set from a key's removal until somebody wants it again. No item is made for it meanwhile. */
    boolean removed;

    /** How often the partition has been cleared. */
    int generation;

    long created;

    /** Items that were created and made ready. */
    long admitted;

    /** Times that a caller took a place and did not get as far as a lease, or that a future was granted one. */
    long turnsWithoutLease;

    /** The leases that have been added to those of all keys. */
    long leasesCounted;

    int peakQueued;

    /** A caller who is checking an item may come back to the queue with an earlier one. */
    long lastTicket;

    // How long the latest success took.
    long checkTook;
    long creationTook;

    long nextSweep = Time.NEVER;

    /** For a key with {@code idleTimeout}, a time by which its latest use was over, and its slots' stamps by then. */
    long unusedSince = Time.NEVER;

    int stampsAtSweep;

    Stock(PoolContext<?> pool, @Nullable Share share, Runnable tick) {
        this.share = share;
        this.outbox = new Outbox(pool, tick);
    }
}
