package dev.pooled.support;

import dev.pooled.engine.Releaser;
import dev.pooled.engine.RunningStages;
import dev.pooled.engine.SlotLease;
import dev.pooled.engine.core.Place;
import java.util.concurrent.CompletableFuture;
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
    // The lease in parts, because before JDK 19 escape analysis cannot remove an object that another one holds.
    private final Releaser<T> releaser;
    private final Place<T> place;
    private final long turn;
    private final T item;

    // Made on first need, so that a client without async calls costs no more than a lease. A plain read is enough:
    // whoever closes a client after a call has returned is ordered after that call.
    private @Nullable RunningStages stages;

    ClientLease(SlotLease<T> lease) {
        this.releaser = lease.releaser;
        this.place = lease.place;
        this.turn = lease.turn;
        this.item = lease.item;
    }

    private SlotLease<T> lease() {
        return new SlotLease<>(releaser, place, turn, item);
    }

    /**
     * Returns the item.
     *
     * @throws IllegalStateException once closed
     */
    public T item() {
        RunningStages running = stages;
        if (running != null && running.isClosed()) {
            throw lease().ended();
        }
        return lease().get();
    }

    /** Says whether {@link #close} has been called. */
    public boolean isClosed() {
        RunningStages running = stages;
        return (running != null && running.isClosed()) || !lease().isHeld();
    }

    /** Retires the item at release, unless its factory says that it is reusable after this failure. */
    public void failed(Throwable failure) {
        lease().workFailed(failure);
    }

    /** Retires the item at release, because a call such as {@code shutdown} leaves it unfit for another holder. */
    public void retire() {
        lease().retire();
    }

    /** Returns the result, or the client or facade if the result is the item. The caller has checked the types. */
    @SuppressWarnings({"unchecked", "ReferenceEquality"})
    public <R extends @Nullable Object> R standIn(R result, Object item, Object standIn) {
        return result == item ? (R) standIn : result;
    }

    /**
     * Returns the result of a facade's call.
     *
     * @throws IllegalStateException if that is the item
     */
    @SuppressWarnings("ReferenceEquality")
    public <R extends @Nullable Object> R unlessItem(R result, Object item) {
        if (result == item) {
            throw new IllegalStateException(
                    "A facade cannot return the item, whose lease ends with the call. Use a client");
        }
        return result;
    }

    /** Returns the item's own text, or once closed a text that says so. */
    public String describeItem(String clientName) {
        return isClosed() ? clientName + " (closed)" : lease().get().toString();
    }

    /** Keeps the item until the stage ends, and counts the stage's failure as failed work. Any other result is ignored. */
    public void holdUntil(@Nullable Object result) {
        if (result instanceof CompletionStage<?> stage) {
            runningStages().add(stage);
        }
    }

    /**
     * Like {@link #holdUntil}, but returns a future that ends only after the release. A continuation on the item's own
     * stage would run first, and could wait for the very item that it holds up. Null gives null.
     */
    @SuppressWarnings("NullAway") // Null passes through, whatever the item's method promises.
    public <R extends @Nullable Object> CompletableFuture<R> relay(@Nullable CompletionStage<R> stage) {
        return stage == null ? null : runningStages().relay(stage);
    }

    private synchronized RunningStages runningStages() {
        if (stages == null) {
            stages = new RunningStages(lease());
        }
        return stages;
    }

    /** Releases the item, now or when the last running stage ends. Never blocks on a stage, and throws nothing. */
    @Override
    public void close() {
        RunningStages running = stages;
        if (running == null) {
            lease().release();
        } else {
            running.close();
        }
    }
}
