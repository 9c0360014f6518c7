package dev.pooled.metrics;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/** Every metric of a pool. */
public enum Metric {
    LEASE_EXCEPTION(Kind.COUNTER, "{exception}", "Lease calls that failed, cancellations aside"),
    PREPARATION_EXCEPTION(Kind.COUNTER, "{exception}", "Ready checks and preparations that threw or timed out"),
    CREATION_EXCEPTION(Kind.COUNTER, "{exception}", "Attempts to add an item that failed"),
    DESTROYED_ITEMS(Kind.COUNTER, "{item}", "Items destroyed"),
    // Not items_created: Prometheus clients reserve that suffix and would cut it off.
    CREATED_ITEMS(Kind.TOTAL, "{item}", "Items created"),
    SUSPECTED_LEAKS(Kind.TOTAL, "{lease}", "Leases held past leakThreshold or maxLeaseTime, or dropped after use"),
    LEASE_WAIT_TIME(Kind.HISTOGRAM, "s", "Time that each granted lease waited"),
    LEASE_HOLD_TIME(Kind.HISTOGRAM, "s", "Time from the grant of a lease to its end"),
    ITEM_PREPARATION_TIME(Kind.HISTOGRAM, "s", "Time to check and prepare an item that was not ready"),
    ITEM_CREATION_TIME(Kind.HISTOGRAM, "s", "Time to create an item"),
    ITEMS_ALLOCATED(Kind.LEVEL, "{item}", "Items that are idle, leased or being checked"),
    ITEMS_AVAILABLE(Kind.LEVEL, "{item}", "Idle items"),
    ACTIVE_LEASES(Kind.LEVEL, "{lease}", "Items with a holder"),
    OLDEST_LEASE_AGE(Kind.GAUGE, "s", "Time that the oldest lease has been out"),
    QUEUED_LEASES(Kind.LEVEL, "{lease}", "Callers waiting for an item"),
    UTILIZATION_RATE(Kind.GAUGE, "1", "Leased over allocated items, or 0 for an empty pool"),
    OVERDUE_HOOKS(Kind.LEVEL, "{call}", "Factory calls still running after their timeout"),
    CHOSEN_SIZE(Kind.LEVEL, "{lease}", "Leases at once that autoSize has found to serve best, or else max"),
    MIN(Kind.LEVEL, "{item}", "Items that the pool keeps"),
    MAX(Kind.LEVEL, "{item}", "The most items that may exist");

    /** Upper bounds for a histogram that is to show any quantile. The last is the default {@code leaseTimeout}. */
    public static final List<Duration> BUCKETS = LongStream.of(
                    100,
                    1_000,
                    5_000,
                    10_000,
                    25_000,
                    50_000,
                    100_000,
                    250_000,
                    500_000,
                    1_000_000,
                    2_500_000,
                    5_000_000,
                    10_000_000,
                    30_000_000)
            .mapToObj(micros -> Duration.ofNanos(micros * 1_000))
            .toList();

    /** Where a metric's values come from. */
    public enum Kind {
        /** Events, counted apart by the value of one tag. */
        COUNTER,
        /** A count since the pool started, read from its stats so that it includes the items made before binding. */
        TOTAL,
        /** Durations of events. */
        HISTOGRAM,
        /** A number of things, which rises and falls, and may be added up over pools. */
        LEVEL,
        /** A ratio or an age, whose sum over pools would mean nothing. */
        GAUGE
    }

    private final Kind kind;
    private final String unit;
    private final String description;

    Metric(Kind kind, String unit, String description) {
        this.kind = kind;
        this.unit = unit;
        this.description = description;
    }

    /** Returns the name that follows the back end's prefix, such as {@code lease_wait_time}. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns where the values come from. */
    public Kind kind() {
        return kind;
    }

    /** Returns the unit in UCUM notation. */
    public String unit() {
        return unit;
    }

    /** Returns one line of help. */
    public String description() {
        return description;
    }

    /**
     * Returns the upper bounds of a histogram's buckets. Each is a series and costs time on every lease, so there are only
     * those that the shipped alerts need: a quantile can pass 2.5 s only if there is a bound above that too.
     */
    public List<Duration> buckets() {
        return this == ITEM_PREPARATION_TIME ? List.of(Duration.ofMillis(2_500), Duration.ofSeconds(5)) : List.of();
    }

    /** Returns the name of the tag that splits a {@link Kind#COUNTER}. */
    public String tag() {
        return this == DESTROYED_ITEMS ? "reason" : "exception";
    }
}
