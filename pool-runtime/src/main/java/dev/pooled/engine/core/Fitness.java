package dev.pooled.engine.core;

import dev.pooled.DestroyReason;
import dev.pooled.PoolOptions;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Slot;
import org.jspecify.annotations.Nullable;

/** Says whether an item may be lent as it is, must be checked first, or must go. Any thread may use it. */
public final class Fitness {
    /** Stands for the present where the clock has not been read. Nothing has expired by then. */
    public static final long UNREAD = -1;

    private final Rules rules;
    private final Time time;

    /** A check that passed by this time no longer spares an item the next one. */
    private volatile long trustEndedAt = -1;

    /** Items that have passed no check since this time have probably gone silent. */
    private volatile long silentSince = -1;

    private volatile boolean inlineSuspended;

    Fitness(Rules rules, Time time) {
        this.rules = rules;
        this.time = time;
    }

    /** The time to pass to the methods below. The clock is read only if an option depends on it. */
    public long now() {
        return rules.readsClock ? time.now() : UNREAD;
    }

    /** Why an idle item must be destroyed instead of lent, if it must. */
    public @Nullable DestroyReason whyUnfit(Place<?> place, long now) {
        if (now >= rules.expiry(place)) {
            return DestroyReason.MAX_LIFETIME;
        }
        if (rules.idleTime(Math.max(place.since, place.checkedAt), now) >= rules.idleTimeout) {
            return DestroyReason.IDLE_TIMEOUT;
        }
        if (isUsedUp(place)) {
            return DestroyReason.MAX_USES;
        }
        return place.checkedAt <= silentSince ? DestroyReason.NOT_READY : null;
    }

    /** Why an item that has just been released has served its time, if it has. Otherwise its idle time begins. */
    public @Nullable DestroyReason whyWornOut(Place<?> place, long now) {
        if (isUsedUp(place)) {
            return DestroyReason.MAX_USES;
        }
        if (now == Time.NEVER) {
            return null;
        }
        place.since = now;
        return place.since >= rules.expiry(place) ? DestroyReason.MAX_LIFETIME : null;
    }

    private boolean isUsedUp(Place<?> place) {
        return rules.maxUses != PoolOptions.UNLIMITED && Slot.leases(place.word) - place.unusedStamp >= rules.maxUses;
    }

    /**
     * The time to pass to {@link #whyWornOut}, or {@code NEVER} for none. A lifetime is worth a reading of the clock
     * only once a sweep has found the item near its end.
     */
    public long releaseTime(Place<?> place, long known) {
        return known == Time.NEVER && (place.nearsEnd || rules.idleTimeout != Time.NEVER) ? time.now() : known;
    }

    public boolean needsCheck(Place<?> place, long now) {
        return rules.checks
                && (rules.trustWindow == 0
                        || now - place.checkedAt >= rules.trustWindow
                        || place.checkedAt <= trustEndedAt);
    }

    /** Called when an item has failed. What broke it, such as a restart, may have broken all. */
    public void endTrust() {
        if (rules.trustWindow != 0) {
            trustEndedAt = time.now();
        }
    }

    void giveUpOnUncheckedSince(long time) {
        silentSince = Math.max(silentSince, time);
    }

    /** Whether callers run the check themselves. While one of them is stuck in it, workers do, under a timeout. */
    public boolean checksInline() {
        return rules.checksInline && !inlineSuspended;
    }

    void suspendInlineChecks(boolean suspended) {
        if (inlineSuspended != suspended) {
            inlineSuspended = suspended;
        }
    }
}
