package dev.pooled.support;

import dev.pooled.engine.RunningStages;
import dev.pooled.engine.SlotLease;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The lease behind a generated client or facade call. It remembers failed work, and outlives {@link #close} while a
 * stage that the item returned is running.
 *
 * @param <T> the item type
 */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public final class ClientLease<T> implements AutoCloseable {
    private final SlotLease<T> lease;

    // Made on first need, so that a client without async calls costs no more than a lease. A plain read is enough:
    // whoever closes a client after a call has returned is ordered after that call.
    private @Nullable RunningStages stages;

    ClientLease(SlotLease<T> lease) {
        this.lease = lease;
    }

    /**
     * Returns the item.
     *
     * @throws IllegalStateException once closed
     */
    public T item() {
        RunningStages running = stages;
        if (running != null && running.isClosed()) {
            throw lease.ended();
        }
        return lease.get();
    }

    /** Says whether {@link #close} has been called. */
    public boolean isClosed() {
        RunningStages running = stages;
        return (running != null && running.isClosed()) || !lease.isHeld();
    }

    /** Retires the item at release, unless its factory says that it is reusable after this failure. */
    public void failed(Throwable failure) {
        lease.workFailed(failure);
    }

    /** Keeps the item until the stage ends, and counts the stage's failure as failed work. Null is ignored. */
    public void holdUntil(@Nullable CompletionStage<?> stage) {
        if (stage != null) {
            runningStages().add(stage);
        }
    }

    private synchronized RunningStages runningStages() {
        if (stages == null) {
            stages = new RunningStages(lease);
        }
        return stages;
    }

    /** Releases the item, now or when the last running stage ends. Never blocks on a stage, and throws nothing. */
    @Override
    public void close() {
        RunningStages running = stages;
        if (running == null) {
            lease.release();
        } else {
            running.close();
        }
    }
}
