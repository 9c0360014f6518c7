package dev.pooled.engine.share;

import dev.pooled.engine.exec.Time;

/** A run of timeouts for lack of places, which is logged when it begins and when it ends. Guarded by the total's lock. */
final class Shortage {
    /** How long no caller must have timed out before it is over: with nobody waiting for a place, and with anybody. */
    private static final long CALM = Time.SECOND;

    private static final long LONG_CALM = 30 * Time.SECOND;

    private boolean running;
    private boolean eased;
    private long lastTimeout;

    /** Returns whether this begins a run. */
    boolean noteTimeout(long now) {
        boolean begins = !running;
        running = true;
        eased = false;
        lastTimeout = now;
        return begins;
    }

    /** Called when a place is granted. */
    void ease() {
        eased = true;
    }

    /** Whether no place has been granted since the latest timeout. */
    boolean isAcute() {
        return running && !eased;
    }

    long endsAt(boolean anybodyWaits) {
        return running && eased ? lastTimeout + (anybodyWaits ? LONG_CALM : CALM) : Time.NEVER;
    }

    boolean tryEnd(long now, boolean anybodyWaits) {
        boolean ends = now >= endsAt(anybodyWaits);
        running &= !ends;
        return ends;
    }
}
