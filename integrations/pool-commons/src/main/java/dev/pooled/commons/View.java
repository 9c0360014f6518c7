package dev.pooled.commons;

import dev.pooled.ItemCreationException;
import dev.pooled.ItemPreparationException;
import dev.pooled.Lease;
import dev.pooled.LeaseInterruptedException;
import dev.pooled.ManagedPool;
import dev.pooled.PoolClosedException;
import dev.pooled.PoolException;
import dev.pooled.support.Hosting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.commons.pool2.DestroyMode;
import org.jspecify.annotations.Nullable;

/**
 * What the views with and without keys have in common. Commons Pool's callers hand back the object itself, so a view
 * keeps the lease of each that is out.
 */
abstract class View<T> {
    private record Loan<T>(Lease<T> lease, @Nullable Object key) {}

    private final ManagedPool pool;
    private final Map<Identity, Loan<T>> loans = new ConcurrentHashMap<>();

    /** At this many loans, those are forgotten that {@code maxLeaseTime} has taken back. Races only move the moment. */
    private int nextSweep;

    private volatile boolean hasForgotten;

    View(ManagedPool pool) {
        this.pool = pool;
    }

    final T lend(Lease<T> lease, @Nullable Object key) {
        boolean lent = false;
        try {
            T item = lease.get();
            loans.put(new Identity(item), new Loan<>(lease, key));
            lent = true;
            if (loans.size() >= nextSweep) {
                forgetEndedLoans();
            }
            return item;
        } finally {
            if (!lent) {
                lease.release();
            }
        }
    }

    private void forgetEndedLoans() {
        loans.forEach((identity, loan) -> {
            // One that has just been returned has ended too, but is no longer here.
            if (Hosting.hasEnded(loan.lease) && loan.equals(loans.get(identity))) {
                hasForgotten = true;
                loans.remove(identity, loan);
            }
        });
        nextSweep = 2 * loans.size() + 1;
    }

    final void release(T item, @Nullable Object key) {
        Lease<T> lease = takeBack(item, key);
        if (lease != null) {
            lease.release();
        }
    }

    /**
     * Ends a loan, and returns its lease. Of several threads that try, one succeeds. An unknown object may be one that was
     * taken back, so as in Commons Pool, it is then ignored.
     */
    private @Nullable Lease<T> takeBack(T item, @Nullable Object key) {
        Identity identity = new Identity(item);
        Loan<T> keyed = key == null ? null : loans.get(identity);
        if (keyed != null && !Objects.equals(key, keyed.key)) {
            throw new IllegalStateException(pool.id() + ": the object was borrowed under another key");
        }
        Loan<T> loan = loans.remove(identity);
        if (loan == null && !hasForgotten) {
            throw new IllegalStateException(
                    pool.id() + ": the object has been returned already, or was not borrowed from this pool");
        }
        return loan == null ? null : loan.lease;
    }

    final void invalidate(T item, @Nullable Object key, DestroyMode mode) {
        Lease<T> lease = takeBack(item, key);
        if (lease == null) {
            return;
        }
        if (mode == DestroyMode.ABANDONED) {
            FactoryHooks.abandon(item);
        }
        lease.invalidate();
    }

    /** Returns what Commons Pool would throw in place of this. */
    static Exception translate(PoolException failure) {
        if (failure instanceof PoolClosedException) {
            return new IllegalStateException(failure.getMessage(), failure);
        }
        if (failure instanceof LeaseInterruptedException) {
            // An InterruptedException stands in for the flag.
            Thread.interrupted();
            return (Exception) new InterruptedException(failure.getMessage()).initCause(failure);
        }
        if (failure instanceof ItemCreationException && failure.getCause() instanceof Error error) {
            throw error;
        }
        if (failure instanceof ItemCreationException && failure.getCause() instanceof Exception factorys) {
            return factorys;
        }
        if (failure instanceof ItemPreparationException) {
            return new NoSuchElementException(failure.getMessage(), failure.getCause());
        }
        return new NoSuchElementException(failure.getMessage(), failure);
    }

    /** A pool makes items only for callers. So this holds the idle ones, and as many new ones as there is room for. */
    final void add(int count, int idle, int room, Supplier<Optional<Lease<T>>> tryLease) throws Exception {
        if (pool.isClosed()) {
            throw new IllegalStateException(pool.id() + ": the pool is closed");
        }
        int added = Math.min(count, room);
        List<Lease<T>> held = new ArrayList<>();
        try {
            while (added > 0 && held.size() - idle < added) {
                Optional<Lease<T>> next = tryLease.get();
                if (next.isEmpty()) {
                    break;
                }
                held.add(next.get());
            }
        } catch (PoolException failure) {
            throw translate(failure);
        } finally {
            held.forEach(Lease::release);
        }
    }

    final int room() {
        return pool.options().max() - pool.stats().allocated();
    }

    /** Commons Pool's {@code clear} makes nothing, has no timeout and works on a closed pool. So this one never fails. */
    static void clearing(Runnable clear) {
        try {
            clear.run();
        } catch (PoolException ignored) {
            // The old items are retired all the same, and the pool logs why it cannot refill.
        }
    }

    public final void clear() {
        clearing(pool::clear);
    }

    public final int getNumActive() {
        return pool.stats().leased();
    }

    public final int getNumIdle() {
        return pool.stats().available();
    }

    /** The pool's own close would wait for borrowers, and this thread may be one. */
    public final void close() {
        if (loans.isEmpty()) {
            pool.close();
            return;
        }
        try {
            pool.resize(0, pool.options().max());
            pool.clear();
        } catch (PoolException ignored) {
            // It is closed already, or goes on destroying in the background.
        } finally {
            var unused = pool.closeAsync();
        }
    }

    @Override
    public final String toString() {
        return pool.toString();
    }
}
