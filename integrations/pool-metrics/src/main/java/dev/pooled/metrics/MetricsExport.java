package dev.pooled.metrics;

import dev.pooled.DestroyReason;
import dev.pooled.ItemCreationException;
import dev.pooled.ItemPreparationException;
import dev.pooled.LeaseInterruptedException;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.ManagedPool;
import dev.pooled.PoolException;
import dev.pooled.TooManyWaitersException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeoutException;

/** Turns a pool's events into {@link Metric} values. A subclass only speaks its library's language. */
public abstract class MetricsExport extends Export {
    /** The tag that holds the pool's id. */
    protected static final String POOL_TAG = "pool";

    /** What a metric's name starts with, where the id is a tag. */
    protected static final String PREFIX = "pool.";

    /** Exports compete if they have the same back end object and equal names. */
    protected MetricsExport(ManagedPool pool, Object backEnd, String name) {
        super(pool, backEnd, name);
    }

    /** Creates the instruments, with {@link #hide} as its undo. */
    protected abstract void register();

    /** Adds to a {@link Metric.Kind#COUNTER}. A call may overlap {@link #hide}. */
    protected abstract void add(Metric counter, String tagValue, int amount);

    /** Adds a duration to a {@link Metric.Kind#HISTOGRAM}. A call may overlap {@link #hide}. */
    protected abstract void record(Metric histogram, long nanos);

    @Override
    protected final void show() {
        register();
        // A series that is born at 1 shows no increase, so every one that can be foreseen starts at 0.
        for (Class<?> type : List.of(
                LeaseTimeoutException.class,
                TooManyWaitersException.class,
                ItemCreationException.class,
                ItemPreparationException.class,
                LeaseInterruptedException.class)) {
            add(Metric.LEASE_EXCEPTION, tagValue(type), 0);
        }
        add(Metric.PREPARATION_EXCEPTION, tagValue(TimeoutException.class), 0);
        add(Metric.CREATION_EXCEPTION, tagValue(TimeoutException.class), 0);
        for (DestroyReason reason : DestroyReason.values()) {
            if (reason != DestroyReason.CLOSED) {
                add(Metric.DESTROYED_ITEMS, tagValue(reason), 0);
            }
        }
    }

    @Override
    public final void leaseGranted(String poolId, Duration waited) {
        time(Metric.LEASE_WAIT_TIME, waited);
    }

    @Override
    public final void leaseEnded(String poolId, Duration held) {
        time(Metric.LEASE_HOLD_TIME, held);
    }

    @Override
    public final void leaseFailed(String poolId, PoolException failure) {
        count(Metric.LEASE_EXCEPTION, tagValue(failure.getClass()));
    }

    @Override
    public final void itemPrepared(String poolId, Duration took) {
        time(Metric.ITEM_PREPARATION_TIME, took);
    }

    @Override
    public final void preparationFailed(String poolId, Throwable failure) {
        count(Metric.PREPARATION_EXCEPTION, tagValue(failure.getClass()));
    }

    @Override
    public final void itemCreated(String poolId, Duration took) {
        time(Metric.ITEM_CREATION_TIME, took);
    }

    @Override
    public final void creationFailed(String poolId, Throwable failure) {
        count(Metric.CREATION_EXCEPTION, tagValue(failure.getClass()));
    }

    @Override
    public final void itemDestroyed(String poolId, DestroyReason reason) {
        count(Metric.DESTROYED_ITEMS, tagValue(reason));
    }

    private void time(Metric histogram, Duration duration) {
        if (isShown()) {
            record(histogram, duration.toNanos());
        }
    }

    private void count(Metric counter, String tagValue) {
        if (isShown()) {
            add(counter, tagValue, 1);
        }
    }

    private static String tagValue(Class<?> type) {
        return type.isAnonymousClass() ? tagValue(type.getSuperclass()) : type.getSimpleName();
    }

    private static String tagValue(DestroyReason reason) {
        return reason.name().toLowerCase(Locale.ROOT);
    }
}
