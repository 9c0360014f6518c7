package dev.pooled.support;

import dev.pooled.engine.CallResult;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The future that a caller gets in place of the item's own stage. Completing it says nothing about the item, which stays
 * leased until its own stage ends. Generated subclasses stand in for a library's stage interface.
 *
 * @param <V> the type of the value
 */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public class StageRelay<V extends @Nullable Object> extends CompletableFuture<V> {

    private final CompletionStage<?> stage;
    /** Null where the caller's giving up does not reach the item. */
    private volatile @Nullable StageHolder stoppable;

    private volatile boolean abandoned;

    /** Stands in for this stage, once a lease has started it. */
    protected StageRelay(CompletionStage<?> stage) {
        this.stage = stage;
    }

    /** Says whether a plain relay has every type under which a caller can know this stage. */
    public static boolean canStandFor(CompletionStage<?> stage) {
        return stage.getClass() == CompletableFuture.class
                || stage.getClass() == StageRelay.class
                || stage instanceof CallResult;
    }

    /** Returns a relay for a stage whose item is held by other means than a client. */
    public static <V extends @Nullable Object> CompletableFuture<V> of(CompletionStage<V> stage, StageHolder holder) {
        StageRelay<V> relay = new StageRelay<>(stage);
        relay.start(holder, true, value -> value);
        return relay;
    }

    /** Returns the result of one of the stage's own methods, or this relay if that is the stage. */
    @SuppressWarnings({"unchecked", "ReferenceEquality"})
    protected final <R extends @Nullable Object> R relayIfStage(R result) {
        return result == stage ? (R) this : result;
    }

    /** Ends as the stage does, after the call has let go of the item, since a continuation may need that very item. */
    @SuppressWarnings({"unchecked", "NullAway"}) // The value is the stage's own, or stands in for it.
    void start(StageHolder call, boolean stopsWork, UnaryOperator<@Nullable Object> shield) {
        stoppable = stopsWork ? call : null;
        RunningCall.onOutcome(stage, (value, failure) -> {
            V shielded = (V) shield.apply(value);
            call.end(failure, () -> {
                if (failure == null) {
                    super.complete(shielded);
                } else if (!abandoned) {
                    super.completeExceptionally(failure);
                }
            });
        });
    }

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        stopWork(() ->
                (stage instanceof Future<?> own ? own : stage.toCompletableFuture()).cancel(mayInterruptIfRunning));
        return super.cancel(mayInterruptIfRunning);
    }

    /** This is also how {@code orTimeout} ends a future. */
    @Override
    public final boolean completeExceptionally(Throwable failure) {
        Objects.requireNonNull(failure);
        stopWork(() -> stage.toCompletableFuture().completeExceptionally(failure));
        return super.completeExceptionally(failure);
    }

    /** Comes before this future ends, so that a fallback among its continuations finds the item's place free. */
    private void stopWork(Runnable stop) {
        StageHolder call = stoppable;
        if (call == null || isDone()) {
            return;
        }
        abandoned = true;
        call.abandon();
        try {
            stop.run();
        } catch (UnsupportedOperationException unstoppable) {
            // The item stays leased until its work ends.
        }
    }
}
