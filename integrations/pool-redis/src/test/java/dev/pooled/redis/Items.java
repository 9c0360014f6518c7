package dev.pooled.redis;

import dev.pooled.ItemFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands for the server behind all pools of a test, and counts the items that exist at once. */
class Items implements ItemFactory<Object> {
    final AtomicInteger alive = new AtomicInteger();
    final AtomicInteger most = new AtomicInteger();
    final AtomicInteger created = new AtomicInteger();

    @Override
    public Object create() {
        most.accumulateAndGet(alive.incrementAndGet(), Math::max);
        created.incrementAndGet();
        return new Object();
    }

    @Override
    public void destroy(Object item) throws InterruptedException {
        alive.decrementAndGet();
    }
}
