package dev.pooled.bench.contender;

import dev.pooled.bench.item.TenantWidgetFactory;
import dev.pooled.bench.item.Widget;
import org.apache.commons.pool2.BaseKeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;

/**
 * Commons Pool's keyed pool at its defaults, with JMX off and an idle limit that keeps every item. Lean, it keeps no
 * detailed statistics, and a return does not scan the keys for waiters, so it suits only workloads in which nobody waits.
 */
final class CommonsKeyedLender implements KeyedLender<Widget> {
    private final GenericKeyedObjectPool<Integer, Widget> pool;

    CommonsKeyedLender(TenantWidgetFactory widgets, int max, int maxPerKey, boolean lean) {
        GenericKeyedObjectPoolConfig<Widget> config = new GenericKeyedObjectPoolConfig<>();
        config.setMaxTotal(max);
        config.setMaxTotalPerKey(maxPerKey);
        config.setMaxIdlePerKey(maxPerKey);
        config.setMaxWait(Lender.PATIENCE);
        config.setJmxEnabled(false);
        config.setCollectDetailedStatistics(!lean);
        config.setReuseCapacityOnReturn(!lean);
        pool = new GenericKeyedObjectPool<>(new Factory(widgets), config);
    }

    @Override
    public Widget take(Integer key) throws Exception {
        return pool.borrowObject(key);
    }

    @Override
    public Widget item(Widget handle) {
        return handle;
    }

    @Override
    public void give(Integer key, Widget handle) {
        pool.returnObject(key, handle);
    }

    @Override
    public void close() {
        pool.close();
    }

    private static final class Factory extends BaseKeyedPooledObjectFactory<Integer, Widget> {
        private final TenantWidgetFactory widgets;

        Factory(TenantWidgetFactory widgets) {
            this.widgets = widgets;
        }

        @Override
        public Widget create(Integer key) throws InterruptedException {
            return widgets.create(key);
        }

        @Override
        public PooledObject<Widget> wrap(Widget widget) {
            return new DefaultPooledObject<>(widget);
        }
    }
}
