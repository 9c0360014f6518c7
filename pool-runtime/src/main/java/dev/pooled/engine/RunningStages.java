package dev.pooled.engine;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Keeps a client's lease until the client is closed and every stage that it returned has ended. */
public final class RunningStages {
    private final SlotLease<?> lease;
    private final AtomicBoolean closed = new AtomicBoolean();
    /** One for each running stage, and one for the open client. */
    private final AtomicInteger holds = new AtomicInteger(1);

    public RunningStages(SlotLease<?> lease) {
        this.lease = lease;
    }

    public void add(CompletionStage<?> stage) {
        holds.incrementAndGet();
        Stages.whenDone(stage, (result, failure) -> drop(failure));
    }

    /** Like {@link #add}, but returns a future that ends as the stage does, after its hold on the item is gone. */
    public <R extends @Nullable Object> CompletableFuture<R> relay(CompletionStage<R> stage) {
        CompletableFuture<R> relayed = new CompletableFuture<>();
        holds.incrementAndGet();
        Stages.whenDone(stage, (result, failure) -> {
            drop(failure);
            if (failure == null) {
                relayed.complete(result);
            } else {
                relayed.completeExceptionally(failure);
            }
        });
        return relayed;
    }

    public boolean isClosed() {
        return closed.get();
    }

    public void close() {
        if (!closed.getAndSet(true)) {
            drop(null);
        }
    }

    private void drop(@Nullable Throwable failure) {
        if (failure != null) {
            lease.workFailed(failure);
        }
        if (holds.decrementAndGet() == 0) {
            lease.release();
        }
    }
}
