package dev.pooled;

import java.util.concurrent.atomic.AtomicBoolean;

/** A lease during which the item knows that it has a holder. */
final class Holding {
    final CountedItem item;
    final Lease<CountedItem> lease;
    private final AtomicBoolean held = new AtomicBoolean(true);

    Holding(Lease<CountedItem> lease) {
        this.lease = lease;
        item = lease.get();
        item.enter(CountedItem.HOLDER);
    }

    int id() {
        return item.id;
    }

    void release() {
        letGo();
        lease.release();
    }

    void invalidate() {
        letGo();
        lease.invalidate();
    }

    private void letGo() {
        if (held.getAndSet(false)) {
            item.exit();
        }
    }
}
