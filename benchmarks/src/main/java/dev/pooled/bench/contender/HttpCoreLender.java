package dev.pooled.bench.contender;

import dev.pooled.bench.item.TenantWidgetFactory;
import dev.pooled.bench.item.Widget;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.io.ModalCloseable;
import org.apache.hc.core5.pool.PoolEntry;
import org.apache.hc.core5.pool.StrictConnPool;
import org.apache.hc.core5.util.Timeout;

/** HttpCore's strict pool at its defaults. It hands out empty entries, which the caller fills, as HttpClient does. */
final class HttpCoreLender implements KeyedLender<PoolEntry<Integer, HttpCoreLender.Connection>> {
    private static final Timeout PATIENCE = Timeout.of(Lender.PATIENCE);

    private final TenantWidgetFactory widgets;
    private final StrictConnPool<Integer, Connection> pool;

    HttpCoreLender(TenantWidgetFactory widgets, int max, int maxPerKey) {
        this.widgets = widgets;
        pool = new StrictConnPool<>(maxPerKey, max);
    }

    @Override
    public PoolEntry<Integer, Connection> take(Integer key) throws Exception {
        PoolEntry<Integer, Connection> entry =
                pool.lease(key, null, PATIENCE, null).get();
        if (!entry.hasConnection()) {
            entry.assignConnection(new Connection(widgets.create(key)));
        }
        return entry;
    }

    @Override
    public Widget item(PoolEntry<Integer, Connection> handle) {
        return handle.getConnection().widget();
    }

    @Override
    public void give(Integer key, PoolEntry<Integer, Connection> handle) {
        pool.release(handle, true);
    }

    @Override
    public void close() {
        pool.close();
    }

    record Connection(Widget widget) implements ModalCloseable {
        @Override
        public void close(CloseMode mode) {}

        @Override
        public void close() {}
    }
}
