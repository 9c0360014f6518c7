package dev.pooled.engine;

import dev.pooled.DestroyReason;
import dev.pooled.PoolException;
import dev.pooled.PoolListener;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells listeners and the log what happened. Both are user code: never called under the lock, and free to throw. */
final class Events {
    private static final PoolListener[] NONE = {};

    final AtomicLong leaseExceptions = new AtomicLong();
    final AtomicLong preparationExceptions = new AtomicLong();
    final AtomicLong suspectedLeaks = new AtomicLong();

    private final PoolEngine<?> pool;
    private final String id;
    private final AtomicBoolean outageLogged = new AtomicBoolean();

    // Written under the pool's lock.
    private volatile PoolListener[] listeners = NONE;
    private boolean closeAnnounced;

    Events(PoolEngine<?> pool, String id) {
        this.pool = pool;
        this.id = id;
    }

    void add(PoolListener listener) {
        Objects.requireNonNull(listener, "listener");
        if (edit(list -> list.add(listener))) {
            tell(listener, late -> late.poolClosed(id));
        }
    }

    void remove(PoolListener listener) {
        // Compared outside the lock, because equals is user code.
        for (PoolListener known : listeners) {
            if (known.equals(listener)) {
                edit(list -> removeSame(list, known));
                return;
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static void removeSame(List<PoolListener> list, PoolListener listener) {
        for (int i = 0; i < list.size(); i++) {
            if (list.get(i) == listener) {
                list.remove(i);
                return;
            }
        }
    }

    /** Changes the listeners, and returns whether they have been told of a close. */
    private boolean edit(Consumer<List<PoolListener>> change) {
        pool.lock.lock();
        try {
            List<PoolListener> list = new ArrayList<>(List.of(listeners));
            change.accept(list);
            listeners = list.toArray(NONE);
            updateGate();
            return closeAnnounced;
        } finally {
            pool.lock.unlock();
        }
    }

    void updateGate() {
        pool.gate.setElaborate(
                listeners.length > 0 || pool.rules.vetsOnLease || pool.rules.leakThreshold != Time.NEVER);
    }

    /** Has a worker report something that was found under the lock. */
    void later(Runnable report) {
        pool.lock.defer(Errand.of(() -> pool.workers.deliveries.execute(report)));
    }

    void leaseGranted(long waitingSince) {
        if (listeners.length > 0 || FlightRecording.isOn()) {
            Duration waited = Duration.ofNanos(pool.time.now() - waitingSince);
            tellAll(listener -> listener.leaseGranted(id, waited));
        }
    }

    void leaseGrantedAtOnce() {
        // Spelled out, so that the fast path allocates no lambda.
        for (PoolListener listener : listeners) {
            try {
                listener.leaseGranted(id, Duration.ZERO);
            } catch (Throwable failure) {
                listenerFailed(failure);
            }
        }
    }

    PoolException leaseFailed(PoolException failure) {
        leaseExceptions.incrementAndGet();
        tellAll(listener -> listener.leaseFailed(id, failure));
        return failure;
    }

    void itemPrepared(long nanos) {
        tellAll(listener -> listener.itemPrepared(id, Duration.ofNanos(nanos)));
    }

    void preparationFailed(Throwable failure) {
        preparationExceptions.incrementAndGet();
        tellAll(listener -> listener.preparationFailed(id, failure));
        log(Level.DEBUG, id + ": an item failed its check or preparation, and is destroyed", failure);
    }

    void itemCreated(long nanos) {
        tellAll(listener -> listener.itemCreated(id, Duration.ofNanos(nanos)));
    }

    /** Only the start of an outage is a warning, so that retries do not flood the log. */
    void creationFailed(Throwable failure) {
        tellAll(listener -> listener.creationFailed(id, failure));
        log(outageLogged.getAndSet(true) ? Level.DEBUG : Level.WARNING, id + ": could not add an item", failure);
    }

    void outageEnded() {
        outageLogged.set(false);
    }

    void itemDestroyed(DestroyReason reason) {
        tellAll(listener -> listener.itemDestroyed(id, reason));
    }

    void leakSuspected(long heldNanos, @Nullable Throwable takenBy) {
        suspectedLeaks.incrementAndGet();
        tellAll(listener -> listener.leakSuspected(id, Duration.ofNanos(heldNanos)));
        warn("possible leak: a lease has been held for at least " + Time.text(heldNanos), takenBy);
    }

    /** Announces the close, once. */
    void poolClosed() {
        PoolListener[] audience;
        pool.lock.lock();
        try {
            audience = closeAnnounced ? NONE : listeners;
            closeAnnounced = true;
        } finally {
            pool.lock.unlock();
        }
        for (PoolListener listener : audience) {
            tell(listener, each -> each.poolClosed(id));
        }
    }

    private void tellAll(Consumer<PoolListener> event) {
        for (PoolListener listener : listeners) {
            tell(listener, event);
        }
        if (FlightRecording.isOn()) {
            tell(FlightRecording.LISTENER, event);
        }
    }

    private void tell(PoolListener listener, Consumer<PoolListener> event) {
        try {
            event.accept(listener);
        } catch (Throwable failure) {
            listenerFailed(failure);
        }
    }

    private void listenerFailed(Throwable failure) {
        warn("a listener failed", failure);
    }

    void warn(String message, @Nullable Throwable cause) {
        log(Level.WARNING, id + ": " + message, cause);
    }

    static void log(Level level, String message, @Nullable Throwable cause) {
        try {
            System.getLogger("dev.pooled").log(level, message, cause);
        } catch (Throwable brokenLog) {
            // There is nowhere left to report this, and it must not cost the pool an item.
        }
    }
}
