package dev.pooled.bench.contender;

import dev.pooled.bench.item.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;

/** No pool: as many threads as items, and each keeps its own. They start when the first item is given back. */
final class OwnItems<T> implements Lender<T, T> {
    private final Source<T> source;
    private final boolean checks;
    private final List<T> all = new ArrayList<>();
    private final Queue<T> unclaimed;
    private final CountDownLatch started = new CountDownLatch(1);

    @SuppressWarnings("ThreadLocalUsage") // A JVM has one lender.
    private final ThreadLocal<T> own;

    OwnItems(Source<T> source, Shape shape) throws Exception {
        this.source = source;
        this.checks = shape.check() != Check.NONE;
        while (all.size() < shape.size()) {
            all.add(source.create());
        }
        unclaimed = new ConcurrentLinkedQueue<>(all);
        own = ThreadLocal.withInitial(unclaimed::remove);
    }

    @Override
    public List<T> take(int count) {
        return all;
    }

    @Override
    public T take() throws InterruptedException {
        started.await();
        T item = own.get();
        if (checks && !source.isReady(item)) {
            throw new IllegalStateException("An item failed its check");
        }
        return item;
    }

    @Override
    public T item(T item) {
        return item;
    }

    @Override
    public void give(T item) {
        started.countDown();
    }

    @Override
    public void close() throws Exception {
        for (T item : all) {
            source.destroy(item);
        }
    }
}
