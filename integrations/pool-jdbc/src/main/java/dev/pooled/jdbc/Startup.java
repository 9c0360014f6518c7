package dev.pooled.jdbc;

import dev.pooled.LeaseInterruptedException;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.PoolClosedException;
import dev.pooled.PoolException;
import dev.pooled.PoolOptions;
import dev.pooled.support.Hosting;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Starts a data source's pool, once. A start for its own sake waits for {@code min} connections, as {@code failFast}
 * says. One for a borrower waits for nothing, so that the lease alone keeps the deadline.
 */
final class Startup implements Runnable {
    final ConnectionFactory factory;

    private final DataSourceSettings settings;

    private volatile @Nullable Pool<PhysicalConnection> pool;
    private volatile boolean closed;

    /** Whether a borrower has started the pool, and nobody has yet seen to {@code failFast}. */
    private volatile boolean skippedFailFast;

    private volatile @Nullable PoolOptions asked;

    // Guarded by this.
    private @Nullable Attempt attempt;

    /** A start that is under way or has succeeded. Those who wait for it share its failure. */
    private record Attempt(boolean forBorrower, CompletableFuture<Pool<PhysicalConnection>> outcome) {}

    Startup(DataSourceSettings settings) {
        this.settings = settings;
        this.factory = new ConnectionFactory(settings, new Timeouts(this));
    }

    @Nullable
    Pool<PhysicalConnection> running() {
        return pool;
    }

    /** Returns the pool, once it has had its first connections. */
    Pool<PhysicalConnection> start() {
        Pool<PhysicalConnection> running = pool;
        if (running == null) {
            running = await(join(false).outcome, PoolOptions.NO_LIMIT);
        }
        if (skippedFailFast) {
            if (!settings.logins.haveWorked
                    && !running.isClosed()
                    && running.options().min() > 0
                    && running.options().failFast()) {
                // There is nothing to retire. It returns at min, or throws the first failure.
                running.clear();
            }
            skippedFailFast = false;
        }
        return running;
    }

    /**
     * Returns the pool. Only another thread's {@link #start} can delay it, by at most the timeout, or else {@code
     * leaseTimeout}.
     */
    Pool<PhysicalConnection> startForBorrower(@Nullable Duration timeout) {
        Attempt joined = join(true);
        return await(joined.outcome, joined.forBorrower ? PoolOptions.NO_LIMIT : orLeaseTimeout(timeout));
    }

    /** Like {@link #startForBorrower}, without waiting for the database. */
    CompletableFuture<Pool<PhysicalConnection>> startForBorrowerAsync(@Nullable Duration timeout) {
        Attempt joined = join(true);
        if (joined.forBorrower) {
            return CompletableFuture.completedFuture(await(joined.outcome, PoolOptions.NO_LIMIT));
        }
        Duration limit = orLeaseTimeout(timeout);
        return joined.outcome
                .copy()
                .orTimeout(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS)
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                        failure instanceof TimeoutException ? timedOut(limit) : failure));
    }

    private Duration orLeaseTimeout(@Nullable Duration timeout) {
        return timeout == null ? preview().leaseTimeout() : timeout;
    }

    /** Returns the attempt that another thread has begun, or else makes one. */
    private Attempt join(boolean forBorrower) {
        Attempt own = new Attempt(forBorrower, new CompletableFuture<>());
        synchronized (this) {
            if (attempt != null) {
                return attempt;
            }
            if (closed) {
                throw new PoolClosedException("The data source is closed");
            }
            attempt = own;
        }
        Pool<PhysicalConnection> built;
        try {
            built = build(forBorrower);
        } catch (RuntimeException | Error failure) {
            synchronized (this) {
                attempt = null;
                asked = null;
            }
            own.outcome.completeExceptionally(
                    failure instanceof LeaseInterruptedException
                            ? new PoolException("The thread that was starting the data source was interrupted", failure)
                            : failure);
            throw failure;
        }
        skippedFailFast = forBorrower;
        pool = built;
        own.outcome.complete(built);
        return own;
    }

    private Pool<PhysicalConnection> build(boolean forBorrower) {

        PoolBuilder<PhysicalConnection> builder = Pool.builder(factory);
        settings.applyTo(builder);
        asked = builder.options();
        Pool<PhysicalConnection> built = forBorrower ? Hosting.buildWithoutWaiting(builder) : builder.build();
        Hosting.keepLastItem(built);
        Hosting.beforeClear(built, this);

        return built;
    }

    /**
     * Ends the pause after a refused login as the pool is cleared. Not for the clear in {@link #start}, which any
     * health check may repeat.
     */
    @Override
    public void run() {
        if (!skippedFailFast) {
            var unused = settings.logins.forgetRefusal();
        }
    }

    /** Returns the options that the pool is started with, or would be. */
    PoolOptions preview() {
        PoolOptions known = asked;
        if (known != null) {
            return known;
        }
        PoolBuilder<Object> builder = Pool.builder(Object::new).name("not started");
        settings.applyTo(builder);
        return builder.options();
    }

    private static Pool<PhysicalConnection> await(CompletableFuture<Pool<PhysicalConnection>> start, Duration limit) {
        try {
            return start.get(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new LeaseInterruptedException("Interrupted while the data source was starting");
        } catch (TimeoutException late) {
            throw timedOut(limit);
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(failed);
        }
    }

    private static LeaseTimeoutException timedOut(Duration limit) {
        return new LeaseTimeoutException(
                "Timed out after " + limit.toMillis() + " ms waiting for the data source's first connections");
    }

    boolean isClosed() {
        Pool<?> running = pool;
        return closed || (running != null && running.isClosed());
    }

    /** Closes the pool, after any start that is under way. */
    void close() {
        Attempt last;
        synchronized (this) {
            closed = true;
            last = attempt;
        }
        if (last != null) {
            last.outcome.exceptionally(failure -> null).join();
        }
        Pool<?> running = pool;
        if (running != null) {
            running.close();
        }
    }
}
