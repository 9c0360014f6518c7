package dev.pooled.engine.event;

import dev.pooled.DestroyReason;
import dev.pooled.PoolException;
import dev.pooled.engine.exec.Time;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Counts what happens in a pool, and tells its listeners and the log. Never called under a lock, but for the counts. */
public final class Events {
    private final AtomicLong leaseExceptions = new AtomicLong();
    private final AtomicLong preparationExceptions = new AtomicLong();
    private final AtomicLong suspectedLeaks = new AtomicLong();
    private final AtomicLong undelivered = new AtomicLong();
    private final AtomicBoolean outageLogged = new AtomicBoolean();

    private final FailureRun failedChecks = new FailureRun();
    private final FailureRun failedWork = new FailureRun();

    private final String id;
    private final Time time;
    private final Listeners listeners;
    private final PoolLog log;

    public Events(String id, Time time, Listeners listeners, PoolLog log) {
        this.id = id;
        this.time = time;
        this.listeners = listeners;
        this.log = log;
    }

    public long leaseExceptions() {
        return leaseExceptions.get();
    }

    public long preparationExceptions() {
        return preparationExceptions.get();
    }

    public long suspectedLeaks() {
        return suspectedLeaks.get();
    }

    /** Leases granted to futures that have not got them, or never will. They do not count as leases. */
    public long undelivered() {
        return undelivered.get();
    }

    public void countUndelivered(int change) {
        undelivered.addAndGet(change);
    }

    public void leaseGranted(long waitingSince) {
        if (listeners.hasAudience()) {
            Duration waited = Duration.ofNanos(time.now() - waitingSince);
            listeners.tellAll(listener -> listener.leaseGranted(id, waited));
        }
    }

    public void leaseGrantedAtOnce() {
        listeners.tellOfLeaseWithoutWait();
    }

    public PoolException leaseFailed(PoolException failure) {
        leaseExceptions.incrementAndGet();
        listeners.tellAll(listener -> listener.leaseFailed(id, failure));
        return failure;
    }

    public void itemPrepared(long nanos) {
        listeners.tellAll(listener -> listener.itemPrepared(id, Duration.ofNanos(nanos)));
    }

    /** The failure of a new item's check is logged as that of its creation. */
    public void preparationFailed(Throwable failure, boolean isNew) {
        preparationExceptions.incrementAndGet();
        listeners.tellAll(listener -> listener.preparationFailed(id, failure));
        if (!isNew) {
            checkFailed(failure);
        }
    }

    public void checkFailed(Throwable failure) {
        logInRun(failedChecks, "an item failed its check or preparation, and is destroyed", failure);
    }

    public void workFailed(Throwable failure) {
        if (failure instanceof CancellationException) {
            log.write(Level.DEBUG, "work on an item was cancelled, so it is destroyed", null);
        } else {
            logInRun(failedWork, "work on an item failed, so it is destroyed", failure);
        }
    }

    public void resetFailed(Throwable failure) {
        warn("reset failed, so the item is destroyed", failure);
    }

    private void logInRun(FailureRun run, String message, Throwable failure) {
        log.write(run.begins(time.now()) ? Level.WARNING : Level.DEBUG, message, failure);
    }

    public void exhausted(String state, Holders holders) {
        warn("callers are timing out" + state + ". The holders are now:\n" + holders.locate(), null);
    }

    public void recovered() {
        log.write(Level.INFO, "the pool is no longer exhausted", null);
    }

    public boolean timesLeases() {
        return listeners.timesLeases();
    }

    public void leaseEnded(long since) {
        listeners.tellOfEndedLease(time.now() - since);
    }

    public void itemCreated(long nanos) {
        listeners.tellAll(listener -> listener.itemCreated(id, Duration.ofNanos(nanos)));
    }

    /** Only the start of an outage is a warning, so that retries do not flood the log. */
    public void creationFailed(Throwable failure) {
        listeners.tellAll(listener -> listener.creationFailed(id, failure));
        log.write(outageLogged.getAndSet(true) ? Level.DEBUG : Level.WARNING, "could not add an item", failure);
    }

    /** Tells nobody, so it may be called under a lock. */
    public void outageEnded() {
        outageLogged.set(false);
    }

    public void itemDestroyed(DestroyReason reason) {
        listeners.tellAll(listener -> listener.itemDestroyed(id, reason));
    }

    public void leakSuspected(long heldNanos, @Nullable Throwable takenBy) {
        leak(heldNanos, "possible leak: a lease has been held for at least " + Time.text(heldNanos), takenBy);
    }

    public void leaseDropped(long heldNanos, @Nullable Throwable takenBy) {
        leak(heldNanos, "leak: a lease from a future was used, and then dropped without a release", takenBy);
    }

    private void leak(long heldNanos, String message, @Nullable Throwable takenBy) {
        suspectedLeaks.incrementAndGet();
        listeners.tellAll(listener -> listener.leakSuspected(id, Duration.ofNanos(heldNanos)));
        warn(message, LeakTraces.trimmed(takenBy));
    }

    public void warn(String message, @Nullable Throwable cause) {
        log.warn(message, cause);
    }
}
