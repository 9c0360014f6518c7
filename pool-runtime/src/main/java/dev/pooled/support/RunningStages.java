package dev.pooled.support;

import dev.pooled.engine.SlotLease;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Keeps a client's lease until the client is closed and every stage or coroutine that it started has ended. */
final class RunningStages {
    /** Set while a thread that has completed a stage runs that stage's continuations. */
    private static final ThreadLocal<@Nullable Boolean> COMPLETING = new ThreadLocal<>();

    private final SlotLease<?> lease;
    private final GuardedObjects guarded;
    private final AtomicBoolean closed = new AtomicBoolean();
    /** One for each running call, and one for the open client. */
    private final AtomicInteger holds = new AtomicInteger(1);

    private volatile @Nullable CompletableFuture<Boolean> released;

    RunningStages(SlotLease<?> lease, GuardedObjects guarded) {
        this.lease = lease;
        this.guarded = guarded;
    }

    /** Holds the item until the returned call ends. */
    RunningCall begin() {
        holds.incrementAndGet();
        return new RunningCall(this, lease);
    }

    /** Gives up one hold. If it is the last, {@code then} runs after the release. */
    void drop(Runnable then) {
        if (holds.decrementAndGet() == 0) {
            releaseWithoutBlocking(then);
            return;
        }
        Boolean before = COMPLETING.get();
        COMPLETING.set(true);
        try {
            then.run();
        } finally {
            COMPLETING.set(before);
        }
    }

    boolean isClosed() {
        return closed.get();
    }

    /** Releases, unless a call is still running. In a continuation, the thread may be an event loop that must not block. */
    void close() {
        if (closed.getAndSet(true) || holds.decrementAndGet() != 0) {
            return;
        }
        if (COMPLETING.get() == null) {
            guarded.release(lease);
            tellOfRelease();
        } else {
            releaseWithoutBlocking(() -> {});
        }
    }

    /** Like {@link #close}, for a caller that must not block. The future completes after the release. */
    CompletableFuture<Boolean> closeAsync() {
        CompletableFuture<Boolean> done = releasedFuture();
        if (!closed.getAndSet(true)) {
            drop(() -> {});
        }
        if (!lease.isHeld()) {
            done.complete(true);
        }
        return done;
    }

    private synchronized CompletableFuture<Boolean> releasedFuture() {
        CompletableFuture<Boolean> done = released;
        if (done == null) {
            done = new CompletableFuture<>();
            released = done;
        }
        return done;
    }

    private void releaseWithoutBlocking(Runnable then) {
        Runnable afterwards = () -> {
            tellOfRelease();
            then.run();
        };
        if (guarded.hasOpen() || lease.releaseMayBlock()) {
            lease.releaser.onWorker(() -> guarded.release(lease), afterwards);
        } else {
            guarded.release(lease);
            afterwards.run();
        }
    }

    private void tellOfRelease() {
        CompletableFuture<Boolean> done = released;
        if (done != null) {
            done.complete(true);
        }
    }
}
