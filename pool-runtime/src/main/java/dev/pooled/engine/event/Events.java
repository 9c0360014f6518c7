package dev.pooled.engine.event;

import dev.pooled.DestroyReason;
import dev.pooled.PoolException;
import dev.pooled.engine.exec.Time;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Counts what happens in a pool or under one of its keys, and tells the listeners and the log. Never called under a lock,
 * but for the counts.
 */
public final class Events {
    // Not atomic objects, of which each key would need four.
    private static final AtomicLongFieldUpdater<Events> LEASE_EXCEPTIONS =
            AtomicLongFieldUpdater.newUpdater(Events.class, "leaseExceptions");
    private static final AtomicLongFieldUpdater<Events> PREPARATION_EXCEPTIONS =
            AtomicLongFieldUpdater.newUpdater(Events.class, "preparationExceptions");
    private static final AtomicLongFieldUpdater<Events> SUSPECTED_LEAKS =
            AtomicLongFieldUpdater.newUpdater(Events.class, "suspectedLeaks");

    /** What all keys of a pool share. Of each run of troubles, the whole pool logs only the first. */
    private record Shared(
            String id, Time time, FailureRun failedChecks, FailureRun failedWork, FailureRun outagesOfKeys) {}

    private final Shared shared;
    private final Listeners listeners;
    private final PoolLog log;

    /** For the events of a key, those of its pool. */
    private final @Nullable Events whole;

    private volatile long leaseExceptions;
    private volatile long preparationExceptions;
    private volatile long suspectedLeaks;

    private volatile boolean outageLogged;

    public Events(String id, Time time, Listeners listeners, PoolLog log) {

        this.listeners = listeners;
        this.log = log;
        this.shared = new Shared(id, time, new FailureRun(), new FailureRun(), new FailureRun());
        this.whole = null;
    }

    private Events(Events whole, PoolLog log) {

        this.listeners = whole.listeners;
        this.log = log;
        this.shared = whole.shared;
        this.whole = whole;
    }

    /** Returns the events of one key, which count towards these too. */
    public Events forOneKey(PoolLog keyLog) {
        return new Events(this, keyLog);
    }

    public String id() {
        return shared.id;
    }

    public long leaseExceptions() {
        return leaseExceptions;
    }

    public long preparationExceptions() {
        return preparationExceptions;
    }

    public long suspectedLeaks() {
        return suspectedLeaks;
    }

    private void count(AtomicLongFieldUpdater<Events> counter) {
        counter.incrementAndGet(this);
        if (whole != null) {
            whole.count(counter);
        }
    }

    public void leaseGranted(long waitingSince) {
        if (listeners.hasAudience()) {
            Duration waited = Duration.ofNanos(shared.time.now() - waitingSince);
            listeners.tellAll(listener -> listener.leaseGranted(shared.id, waited));
        }
    }

    public void leaseGrantedAtOnce() {
        listeners.tellOfLeaseWithoutWait();
    }

    public PoolException leaseFailed(PoolException failure) {
        count(LEASE_EXCEPTIONS);
        listeners.tellAll(listener -> listener.leaseFailed(shared.id, failure));
        return failure;
    }

    public void itemPrepared(long nanos) {
        listeners.tellAll(listener -> listener.itemPrepared(shared.id, Duration.ofNanos(nanos)));
    }

    /** The failure of a new item's check is logged as that of its creation. */
    public void preparationFailed(Throwable failure, boolean isNew) {
        count(PREPARATION_EXCEPTIONS);
        listeners.tellAll(listener -> listener.preparationFailed(shared.id, failure));
        if (!isNew) {
            checkFailed(failure);
        }
    }

    public void checkFailed(Throwable failure) {
        logInRun(shared.failedChecks, "an item failed its check or preparation, and is destroyed", failure);
    }

    public void workFailed(Throwable failure) {
        if (failure instanceof CancellationException) {
            log.write(Level.DEBUG, "work on an item was cancelled, so it is destroyed", null);
        } else {
            logInRun(
                    shared.failedWork,
                    "work on an item failed with " + failure.getClass().getName()
                            + ", so it is destroyed. If that failure leaves items fit for use, name it in reusableAfter",
                    failure);
        }
    }

    public void resetFailed(Throwable failure) {
        warn("reset failed, so the item is destroyed", failure);
    }

    private void logInRun(FailureRun run, String message, Throwable failure) {
        log.write(run.begins(shared.time.now()) ? Level.WARNING : Level.DEBUG, message, failure);
    }

    public void exhausted(String state, Holders holders) {
        warn("callers are timing out" + state + ". The holders are now:\n" + holders.locate(), null);
    }

    public void recovered() {
        log.recovered();
    }

    public boolean timesLeases() {
        return listeners.timesLeases();
    }

    /** Returns when it ended. */
    public long leaseEnded(long since) {
        long now = shared.time.now();
        listeners.tellOfEndedLease(now - since);
        return now;
    }

    public void itemCreated(long nanos) {
        listeners.tellAll(listener -> listener.itemCreated(shared.id, Duration.ofNanos(nanos)));
    }

    /** Only the start of an outage is a warning, so that retries do not flood the log. */
    public void creationFailed(Throwable failure) {
        listeners.tellAll(listener -> listener.creationFailed(shared.id, failure));
        log.write(beginsOutage() ? Level.WARNING : Level.DEBUG, "could not add an item", failure);
    }

    /** The lines of keys without a label are all alike, so a pool gets one of those a minute. */
    @SuppressWarnings("ReferenceEquality")
    private synchronized boolean beginsOutage() {
        boolean begins = !outageLogged;
        outageLogged = true;
        return begins
                && (whole == null || log != whole.log || shared.outagesOfKeys.isFirstInAMinute(shared.time.now()));
    }

    /** Tells nobody, so it may be called under a lock. */
    public void outageEnded() {
        outageLogged = false;
    }

    public void itemDestroyed(DestroyReason reason) {
        listeners.tellAll(listener -> listener.itemDestroyed(shared.id, reason));
    }

    public void leakSuspected(long heldNanos, @Nullable Throwable takenBy) {
        leak(heldNanos, "possible leak: a lease has been held for at least " + Time.text(heldNanos), takenBy);
    }

    public void leaseDropped(long heldNanos, @Nullable Throwable takenBy) {
        leak(heldNanos, "leak: a lease from a future was used, and then dropped without a release", takenBy);
    }

    /** One that was suspected before is not counted again. */
    public void leaseTakenBack(SeenLease lease, boolean suspected, boolean timed) {
        String holder = Holders.of(new int[] {lease.holder()}, null).locate();
        if (!suspected) {
            countLeak(lease.age());
        }
        if (timed) {
            listeners.tellOfEndedLease(lease.age());
        }
        warn(
                "maxLeaseTime has taken back a lease after " + Time.text(lease.age()) + ", and its item is destroyed"
                        + (lease.takenBy() == null ? " (leakThreshold shows where it was taken)" : "")
                        + ". It was held by " + holder,
                LeakTraces.trimmed(lease.takenBy()));
    }

    private void leak(long heldNanos, String message, @Nullable Throwable takenBy) {
        countLeak(heldNanos);
        warn(message, LeakTraces.trimmed(takenBy));
    }

    private void countLeak(long heldNanos) {
        count(SUSPECTED_LEAKS);
        listeners.tellAll(listener -> listener.leakSuspected(shared.id, Duration.ofNanos(heldNanos)));
    }

    public void warn(String message, @Nullable Throwable cause) {
        log.warn(message, cause);
    }
}
