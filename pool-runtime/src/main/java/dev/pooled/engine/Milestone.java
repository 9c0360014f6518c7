package dev.pooled.engine;

import dev.pooled.LeaseInterruptedException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A state of the whole pool that somebody waits for: started, refilled after a clear, or empty after a close. */
final class Milestone {
    final String goal;
    /** Asked under the pool's lock. */
    final BooleanSupplier isReached;

    final long since;
    final long deadline;
    /** Whether it needs new items, and so fails when one cannot be made or the pool closes. */
    final boolean needsItems;

    private final PoolEngine<?> pool;
    /** No user code ever hangs on this future, so any thread may complete it. */
    private final CompletableFuture<Optional<Refusal>> outcome = new CompletableFuture<>();

    Milestone(PoolEngine<?> pool, String goal, BooleanSupplier isReached, long timeout, boolean needsItems) {
        this.pool = pool;
        this.goal = goal;
        this.isReached = isReached;
        this.since = pool.time.now();
        this.deadline = Time.after(since, timeout);
        this.needsItems = needsItems;
    }

    /** Called under the lock. */
    void end(@Nullable Refusal refusal) {
        pool.lock.defer(Errand.of(() -> outcome.complete(Optional.ofNullable(refusal))));
    }

    /** For the engine's own use: the action must not block. */
    void whenEnded(Runnable action) {
        var unused = outcome.thenRun(action);
    }

    void await() {
        Optional<Refusal> refusal;
        try {
            pool.deliveries.beforeBlocking();
            refusal = outcome.get();
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new LeaseInterruptedException(pool.id() + ": interrupted while waiting for " + goal, interrupt);
        } catch (ExecutionException impossible) {
            throw new AssertionError(impossible);
        }
        if (refusal.isPresent()) {
            throw refusal.get().toException();
        }
    }

    /** A future of the user's own, whose continuations run on a worker. */
    CompletableFuture<Void> toFuture() {
        CompletableFuture<Void> future = new CompletableFuture<>();
        var unused = outcome.thenAcceptAsync(
                refusal -> refusal.ifPresentOrElse(
                        refused -> future.completeExceptionally(refused.toException()), () -> future.complete(null)),
                outcome.isDone() ? Runnable::run : pool.workers.deliveries::execute);
        return future;
    }
}
