package dev.pooled.bench.contender;

import dev.pooled.Lease;
import dev.pooled.Pool;

/** A generated pool. */
record PooledLender<T>(Pool<T> pool) implements Lender<T, Lease<T>>, Clearable {
    @Override
    public Lease<T> take() {
        return pool.lease();
    }

    @Override
    public T item(Lease<T> lease) {
        return lease.get();
    }

    @Override
    public void give(Lease<T> lease) {
        lease.release();
    }

    @Override
    public void clear() {
        pool.clear();
    }

    @Override
    public void close() {
        pool.close();
    }
}
