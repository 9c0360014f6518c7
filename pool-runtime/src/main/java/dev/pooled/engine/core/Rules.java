package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.PoolOptions;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Slot;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The options that never change, in the form that the engine reads. Durations are in nanoseconds. */
public final class Rules {
    /** When a check has run this long, the pool stops counting on it alone. */
    private static final long SLOW_CHECK = Time.SECOND;

    public final long leaseTimeout;
    private final long preparationTimeout;
    private final long creationTimeout;
    public final long idleTimeout;
    final long keepAlive;
    public final long leakThreshold;
    public final long closeTimeout;
    final long maxLifetime;
    public final long trustWindow;
    /** When a create has run this long, a waiter still has time for another attempt. */
    private final long slowCreate;

    private final int maxUses;
    final int maxWaiters;
    final int maxConcurrentCreates;
    final boolean fair;
    public final boolean resets;
    public final boolean checks;
    public final boolean checksInline;

    /** Whether an idle item needs a look before it is lent. */
    public final boolean checksOnLease;
    /** Whether that look is always a check on a worker, so that no lease can skip the queue. */
    public final boolean alwaysQueues;
    /** Whether a released item needs a look before it is idle. */
    public final boolean inspectsOnRelease;

    private final Time time;

    public Rules(PoolOptions options, boolean checks, boolean resets, Time time) {
        this.time = time;
        this.checks = checks;
        this.resets = resets;
        leaseTimeout = Time.nanos(options.leaseTimeout());
        preparationTimeout = Time.nanos(options.preparationTimeout());
        creationTimeout = Time.nanos(options.creationTimeout());
        idleTimeout = Time.nanos(options.idleTimeout());
        keepAlive = checks ? Time.nanos(options.keepAlive()) : Time.NEVER;
        leakThreshold = Time.nanos(options.leakThreshold());
        closeTimeout = Time.nanos(options.closeTimeout());
        maxLifetime = Time.nanos(options.maxLifetime());
        trustWindow = Time.nanos(options.skipReadyCheckWithin());
        slowCreate = Math.max(100 * Time.MILLISECOND, Math.min(leaseTimeout / 2, 5 * Time.SECOND));
        maxUses = options.maxUses();
        maxWaiters = options.maxWaiters();
        maxConcurrentCreates = options.maxConcurrentCreates();
        fair = options.fair();

        checksInline = checks && options.inlineReadyCheck();
        checksOnLease = checks || maxLifetime != Time.NEVER;
        alwaysQueues = checks && !checksInline && trustWindow == 0;
        inspectsOnRelease = resets || maxLifetime != Time.NEVER || maxUses != PoolOptions.UNLIMITED;
    }

    long timeout(Step step) {
        return step == Step.CHECK ? preparationTimeout : creationTimeout;
    }

    long slowAfter(Step step) {
        return step == Step.CREATE ? slowCreate : step == Step.CHECK ? SLOW_CHECK : Time.NEVER;
    }

    /** The caller's stack, if leaks are tracked. */
    public @Nullable Throwable traceCaller() {
        return leakThreshold == Time.NEVER ? null : new Throwable("The lease was taken here");
    }

    /** When an item created now is retired: somewhere in its last tenth, so that items born together part ways. */
    public long expiry(long now) {
        return maxLifetime == Time.NEVER
                ? Time.NEVER
                : Time.after(now, maxLifetime - ThreadLocalRandom.current().nextLong(maxLifetime / 10 + 1));
    }

    public boolean hasExpired(Place<?> place) {
        return maxLifetime != Time.NEVER && time.now() >= place.expiresAt;
    }

    public boolean needsCheck(Place<?> place) {
        return checks && (trustWindow == 0 || time.now() - place.checkedAt >= trustWindow);
    }

    /** Why the item has served its time, or null if it has not. */
    public @Nullable DestroyReason wear(Place<?> place) {
        if (maxUses != PoolOptions.UNLIMITED && Slot.stamp(place.word) - place.unusedStamp >= maxUses) {
            return DestroyReason.MAX_USES;
        }
        return hasExpired(place) ? DestroyReason.MAX_LIFETIME : null;
    }
}
