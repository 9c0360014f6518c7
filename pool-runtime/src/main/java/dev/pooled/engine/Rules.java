package dev.pooled.engine;

import dev.pooled.DestroyReason;
import dev.pooled.ItemFactory;
import dev.pooled.PoolOptions;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The options that never change, in the form that the engine reads. Durations are in nanoseconds. */
final class Rules {
    final long leaseTimeout;
    final long preparationTimeout;
    final long creationTimeout;
    final long idleTimeout;
    final long keepAlive;
    final long leakThreshold;
    final long closeTimeout;
    final long maxLifetime;
    final long trustWindow;
    /** When a create has run this long, a waiter still has time for another attempt. */
    final long slowCreate;

    final int maxUses;
    final int maxWaiters;
    final int maxConcurrentCreates;
    final boolean fair;
    final boolean resets;
    final boolean checks;
    final boolean checksInline;
    final List<Class<? extends Throwable>> reusableAfter;

    /** Whether an idle item needs a look before it is lent. */
    final boolean vetsOnLease;
    /** Whether that look is always a check on a worker, so that no lease can skip the queue. */
    final boolean alwaysQueues;
    /** Whether a released item needs a look before it is idle. */
    final boolean inspectsOnRelease;

    private final Time time;

    Rules(Blueprint<?> blueprint, Time time) {
        this.time = time;
        PoolOptions options = blueprint.options();
        checks = blueprint.preparation() != null;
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
        reusableAfter = blueprint.reusableAfter();
        resets = overridesReset(blueprint.factory());
        checksInline = checks && options.inlineReadyCheck();
        vetsOnLease = checks || maxLifetime != Time.NEVER;
        alwaysQueues = checks && !checksInline && trustWindow == 0;
        inspectsOnRelease = resets || maxLifetime != Time.NEVER || maxUses != PoolOptions.UNLIMITED;
    }

    /** Without a {@code reset} to run, a release is one atomic step instead of two. */
    private static boolean overridesReset(ItemFactory<?> factory) {
        try {
            return factory.getClass().getMethod("reset", Object.class).getDeclaringClass() != ItemFactory.class;
        } catch (NoSuchMethodException | LinkageError unknown) {
            return true;
        }
    }

    /** When an item created now is retired: somewhere in its last tenth, so that items born together part ways. */
    long expiry(long now) {
        return maxLifetime == Time.NEVER
                ? Time.NEVER
                : Time.after(now, maxLifetime - ThreadLocalRandom.current().nextLong(maxLifetime / 10 + 1));
    }

    boolean hasExpired(Slot<?> slot) {
        return maxLifetime != Time.NEVER && time.now() >= slot.expiresAt;
    }

    boolean needsCheck(Slot<?> slot) {
        return checks && (trustWindow == 0 || time.now() - slot.checkedAt >= trustWindow);
    }

    /** Why the item has served its time, or null if it has not. */
    @Nullable
    DestroyReason wear(Slot<?> slot) {
        if (maxUses != PoolOptions.UNLIMITED && Slot.stamp(slot.word()) - slot.firstStamp >= maxUses) {
            return DestroyReason.MAX_USES;
        }
        return hasExpired(slot) ? DestroyReason.MAX_LIFETIME : null;
    }
}
