package dev.pooled.jmx;

import java.util.List;

/** A pool as JMX shows it. The attributes are those of {@link dev.pooled.PoolStats}, and the bounds. */
public interface PoolMXBean {
    /** Returns the items that are idle, leased or being checked. */
    int getAllocated();

    /** Returns the idle items. */
    int getAvailable();

    /** Returns the items with a holder. */
    int getLeased();

    /** Returns how long the oldest lease has been out, as {@link dev.pooled.PoolStats#oldestLease} says. */
    long getOldestLeaseMillis();

    /** Returns whether callers are timing out because holders have every item. */
    boolean isExhausted();

    /** Returns the callers waiting for an item. */
    int getQueued();

    /** See {@link dev.pooled.PoolStats#peakLeased}. */
    int getPeakLeased();

    /** See {@link dev.pooled.PoolStats#peakQueued}. */
    int getPeakQueued();

    /** Returns leased over allocated items, or 0 for an empty pool. */
    double getUtilization();

    /** Returns the factory calls still running after their timeout. */
    int getOverdueHooks();

    /** See {@link dev.pooled.PoolStats#chosenSize}. */
    int getChosenSize();

    /** Returns the leases granted. */
    long getTotalLeases();

    /** Returns the items created. */
    long getTotalCreated();

    /** Returns the items destroyed. */
    long getTotalDestroyed();

    /** Returns the lease calls that failed. */
    long getLeaseExceptions();

    /** Returns the checks and preparations that threw or timed out. */
    long getPreparationExceptions();

    /** See {@link dev.pooled.PoolStats#suspectedLeaks}. */
    long getSuspectedLeaks();

    /** Returns the current creation failure, or an empty string. A keyed pool gives only its class. */
    String getCreationFailure();

    /** Returns the items that the pool keeps. */
    int getMin();

    /** Returns the most items that may exist. */
    int getMax();

    /** Calls {@link dev.pooled.Pool#resize}. */
    void resize(int min, int max);

    /** Returns the options in force, as text. */
    String getOptions();

    /**
     * Calls {@link dev.pooled.Pool#reconfigure}.
     *
     * @param settings such as {@code max=20, lease-timeout=2s}, with commas, semicolons or line breaks between them
     */
    void reconfigure(String settings);

    /** Calls {@link dev.pooled.Pool#clear}. */
    void clear();

    /** Calls {@link dev.pooled.Pool#leases}, and gives a line for each: its holder, its age and where it was taken. */
    List<String> leases();
}
