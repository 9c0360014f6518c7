package dev.pooled.engine.core;

/** What the threads that run an inline check or {@code reset} themselves must know of the {@link Watchdog}. */
public final class CallerHooks {
    private volatile boolean abortable;
    private volatile boolean watched;

    /** Called once there is an item that {@code abort} would do something to. Until then there is no point in watching. */
    public void noteAbortable() {
        abortable = true;
    }

    /** Asked after taking a slot, while the watchdog stops before it looks. So one of them sees the other. */
    public boolean needsWatchdog() {
        return abortable && !watched;
    }

    void setWatched(boolean watched) {
        this.watched = watched;
    }
}
