package dev.pooled.engine.core;

import dev.pooled.PoolOptions;
import dev.pooled.engine.exec.Time;
import org.jspecify.annotations.Nullable;

/**
 * The options in the form that the engine reads. Durations are in nanoseconds.
 *
 * <p>Those that can change are plain fields, so that they cost a lease nothing. One that runs during a change may see the
 * old value of one and the new value of another, so every mixture must be harmless.
 */
public final class Rules {
    /** Into how many steps the last tenth of a lifetime is divided. */
    private static final int SPREAD = 1_024;

    public final long trustWindow;
    public final int maxConcurrentCreates;
    final boolean fair;
    public final boolean checks;
    private final boolean resets;

    /** Whether a check begins on the caller's thread. One that returns a stage does not hold that up. */
    public final boolean checksInline;

    /** Whether an idle item always needs a check on a worker, so that no lease can skip the queue. */
    public final boolean alwaysQueues;

    public final boolean keyed;

    /** Whether a partition's places are of use to other keys or pools. */
    public final boolean sharesPlaces;

    public long leaseTimeout;
    public long leakThreshold;
    public long maxLeaseTime;
    public long closeTimeout;
    long idleTimeout;
    long keepAlive;
    long maxLifetime;
    private long preparationTimeout;
    private long creationTimeout;
    int maxUses;
    int maxWaiters;
    boolean autoSize;

    /** Grows after each change of {@code maxLifetime} or {@code leakThreshold}, whose effects are noted on the places. */
    volatile int itemRulesVersion;

    /** Since when there has been an {@code idleTimeout}. Before that, a release did not note the time. */
    private long idleTimedSince = Time.NEVER;

    /** The highest {@code maxUses} so far. Only under a lower one can an idle item be past it. */
    private int mostUses;

    /** Whether a limit on age or idleness, or a trust window, needs the time of each lease. */
    public boolean readsClock;

    /** Whether an idle item needs a look before it is lent. */
    public boolean checksOnLease;

    /** Whether a released item needs a look before it is idle. */
    public boolean inspectsOnRelease;

    public Rules(
            PoolOptions options, boolean checks, boolean checksAsync, boolean resets, boolean keyed, boolean limited) {
        this.keyed = keyed;
        this.sharesPlaces = keyed || limited;
        this.checks = checks;
        this.resets = resets;
        trustWindow = Time.nanos(options.skipReadyCheckWithin());
        maxConcurrentCreates = options.maxConcurrentCreates();
        fair = options.fair();
        checksInline = checks && (checksAsync || options.inlineReadyCheck());
        alwaysQueues = checks && !checksInline && trustWindow == 0;
        follow(options, 0);
    }

    /** Reads the options that can change. For one thread at a time. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    public void follow(PoolOptions options, long now) {
        long lifetimeBefore = maxLifetime;
        long thresholdBefore = leakThreshold;
        leaseTimeout = Time.nanos(options.leaseTimeout());
        preparationTimeout = Time.nanos(options.preparationTimeout());
        creationTimeout = Time.nanos(options.creationTimeout());
        idleTimeout = Time.nanos(options.idleTimeout());
        keepAlive = checks ? Time.nanos(options.keepAlive()) : Time.NEVER;
        leakThreshold = Time.nanos(options.leakThreshold());
        maxLeaseTime = Time.nanos(options.maxLeaseTime());
        closeTimeout = Time.nanos(options.closeTimeout());
        maxLifetime = Time.nanos(options.maxLifetime());
        maxUses = options.maxUses();
        mostUses = Math.max(mostUses, maxUses);
        maxWaiters = options.maxWaiters();
        autoSize = options.autoSize();

        idleTimedSince = idleTimeout == Time.NEVER ? Time.NEVER : Math.min(idleTimedSince, now);
        boolean hasAgeLimit = maxLifetime != Time.NEVER || idleTimeout != Time.NEVER;
        readsClock = hasAgeLimit || (checks && trustWindow != 0);
        checksOnLease = checks || hasAgeLimit || maxUses < mostUses;
        inspectsOnRelease = resets || hasAgeLimit || maxUses != PoolOptions.UNLIMITED;
        if (maxLifetime != lifetimeBefore || leakThreshold != thresholdBefore) {
            itemRulesVersion++;
        }
    }

    /** Whether a lease involves more than taking a slot, even if nobody listens. */
    public boolean hasExtraSteps() {
        return checksOnLease || leakThreshold != Time.NEVER;
    }

    /** Whether the pool gets rid of the items that it does not need. */
    public boolean shrinks() {
        return idleTimeout != Time.NEVER;
    }

    /** Whether items that nobody uses would be replaced for their age before they had time to go for their idleness. */
    boolean agesBeforeItIdles() {
        return shrinks() && idleTimeout >= maxLifetime;
    }

    long timeout(Step step) {
        return step == Step.CHECK || step == Step.RESET ? preparationTimeout : creationTimeout;
    }

    /** The caller's stack, if leaks are tracked. */
    public @Nullable Throwable traceCaller() {
        return leakThreshold == Time.NEVER ? null : new Throwable("The lease was taken here");
    }

    /** How long something has been idle, as far as {@code idleTimeout} counts it. Without that option, it is negative. */
    long idleTime(long since, long now) {
        return now - Math.max(since, idleTimedSince);
    }

    /** When an item is retired: somewhere in its last tenth, so that items born together part ways. */
    public long expiry(Place<?> place) {
        long lifetime = maxLifetime;
        if (lifetime == Time.NEVER) {
            return Time.NEVER;
        }
        long steps = (System.identityHashCode(place) + place.bornAt) & (SPREAD - 1);
        return Time.after(place.bornAt, lifetime - lifetime / (10 * SPREAD) * steps);
    }
}
