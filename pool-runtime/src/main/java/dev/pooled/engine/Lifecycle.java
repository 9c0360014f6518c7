package dev.pooled.engine;

import dev.pooled.DestroyReason;
import dev.pooled.ItemCreationException;
import dev.pooled.LeaseInterruptedException;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.PoolException;
import dev.pooled.PoolOptions;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** What changes the pool as a whole: start, clear, resize and close. */
final class Lifecycle<T> {
    private final PoolEngine<T> pool;

    // Written under the pool's lock.
    private volatile PoolOptions options;
    private volatile boolean closed;

    Lifecycle(PoolEngine<T> pool, PoolOptions options) {
        this.pool = pool;
        this.options = options;
    }

    PoolOptions options() {
        return options;
    }

    boolean isClosed() {
        return closed;
    }

    void start() {
        Milestone filled = change(() -> {
            pool.provisioner.setBounds(options.min(), options.max());
            // Not the present size: with a short maxLifetime, the first items may be gone before the last arrives.
            BooleanSupplier madeEnough = () -> pool.provisioner.admitted() >= options.min();
            return pool.milestones.add(new Milestone(pool, "the first items", madeEnough, Time.NEVER, true));
        });
        try {
            if (options.failFast() && options.min() > 0) {
                filled.await();
            }
        } catch (PoolException failure) {
            close();
            if (failure instanceof ItemCreationException
                    && failure.getCause() instanceof TimeoutException
                    && isInitialisingClass()) {
                throw new ItemCreationException(
                        failure.getMessage() + ". The pool is built in a static initialiser, and a factory that needs"
                                + " that class, such as a lambda in it, cannot run until it ends. Give the factory a"
                                + " class of its own, or set failFast to false",
                        failure.getCause());
            }
            throw failure;
        }
    }

    private static boolean isInitialisingClass() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
    }

    private boolean isAtMin() {
        return pool.slots.size() >= pool.provisioner.min();
    }

    Milestone clear() {
        return change(() -> {
            ArrayDeque<Destruction<T>> destructions =
                    closed ? new ArrayDeque<>() : pool.provisioner.retireAll(DestroyReason.CLEARED);
            return pool.milestones.add(new Milestone(
                    pool, "clear to finish", () -> areDone(destructions) && isAtMin(), pool.rules.leaseTimeout, true));
        });
    }

    private static boolean areDone(ArrayDeque<? extends Destruction<?>> destructions) {
        while (!destructions.isEmpty() && destructions.element().isDone()) {
            destructions.remove();
        }
        return destructions.isEmpty();
    }

    void resize(int min, int max) {
        PoolOptions resized = options.withSize(min, max);
        boolean open = change(() -> {
            if (!closed) {
                options = resized;
                pool.provisioner.setBounds(min, max);
                pool.dispatcher.settle();
                pool.dispatcher.dismissImpatient();
                pool.upkeep.schedule(pool.time.now());
            }
            return !closed;
        });
        if (!open) {
            throw pool.reports.closed.toException();
        }
    }

    void close() {
        try {
            closeWithin(pool.rules.closeTimeout).await();
            pool.workers.awaitEnd();
        } catch (LeaseTimeoutException unfinished) {
            pool.events.warn("close stopped waiting; the remaining items are destroyed when they return", unfinished);
        } catch (LeaseInterruptedException interrupted) {
            // The flag is set, and closing goes on without this caller.
        }
    }

    CompletableFuture<Void> closeAsync() {
        return closeWithin(Time.NEVER).toFuture();
    }

    private Milestone closeWithin(long timeout) {
        Milestone empty = change(() -> {
            if (!closed) {
                closed = true;
                // The gate shuts first, so that no lease takes an item that the walk has not reached yet.
                pool.dispatcher.settle();
                pool.provisioner.retireAll(DestroyReason.CLOSED);
                pool.upkeep.sampleIfDue(pool.time.now());
                pool.milestones
                        .add(new Milestone(pool, "the last item", this::isEmpty, Time.NEVER, false))
                        .whenEnded(this::endThreads);
            }
            return pool.milestones.add(new Milestone(pool, "the last item", this::isEmpty, timeout, false));
        });
        pool.events.poolClosed();
        return empty;
    }

    private boolean isEmpty() {
        return pool.provisioner.places() == 0;
    }

    private void endThreads() {
        pool.timer.stop();
        pool.workers.stop();
    }

    private <R> R change(Supplier<R> change) {
        pool.lock.lock();
        try {
            R result = change.get();
            pool.dispatcher.settle();
            return result;
        } finally {
            pool.lock.unlock();
        }
    }
}
