package dev.pooled.bench.contender;

import dev.pooled.KeyedPool;
import dev.pooled.Lease;
import dev.pooled.bench.item.Widget;

/** A generated keyed pool. */
record PooledKeyedLender(KeyedPool<Integer, Widget> pool) implements KeyedLender<Lease<Widget>> {
    @Override
    public Lease<Widget> take(Integer key) {
        return pool.lease(key);
    }

    @Override
    public Widget item(Lease<Widget> handle) {
        return handle.get();
    }

    @Override
    public void give(Integer key, Lease<Widget> handle) {
        handle.release();
    }

    @Override
    public void close() {
        pool.close();
    }
}
