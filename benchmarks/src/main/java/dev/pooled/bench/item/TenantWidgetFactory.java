package dev.pooled.bench.item;

import dev.pooled.KeyedItemFactory;
import dev.pooled.annotation.Pooled;
import java.util.concurrent.atomic.LongAdder;

/** Makes widgets for numbered tenants, and counts them. */
@Pooled(name = "Tenant")
public final class TenantWidgetFactory implements KeyedItemFactory<Integer, Widget> {
    private final WidgetFactory widgets;
    private final LongAdder created = new LongAdder();

    public TenantWidgetFactory(long creationMillis) {
        widgets = new WidgetFactory(creationMillis);
    }

    @Override
    public Widget create(Integer tenant) throws InterruptedException {
        created.increment();
        return widgets.create();
    }

    public long created() {
        return created.sum();
    }
}
