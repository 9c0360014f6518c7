package dev.pooled.micrometer;

import dev.pooled.ItemFactory;
import dev.pooled.PreparationStrategy;
import java.io.IOException;
import java.net.ConnectException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes items that are ready while their flag is set, fails on request, and keeps its own counts. */
final class ScriptedFactory implements ItemFactory<AtomicBoolean>, PreparationStrategy<AtomicBoolean> {
    final AtomicInteger created = new AtomicInteger();
    final AtomicInteger prepared = new AtomicInteger();
    final AtomicInteger destroyed = new AtomicInteger();
    final AtomicBoolean failNextCreate = new AtomicBoolean();
    final AtomicBoolean failNextPrepare = new AtomicBoolean();

    @Override
    public AtomicBoolean create() throws ConnectException {
        if (failNextCreate.getAndSet(false)) {
            throw new ConnectException("refused");
        }
        created.incrementAndGet();
        return new AtomicBoolean();
    }

    @Override
    public boolean isReady(AtomicBoolean item) {
        return item.get();
    }

    @Override
    public void prepare(AtomicBoolean item) throws IOException {
        if (failNextPrepare.getAndSet(false)) {
            throw new IOException("hung up");
        }
        prepared.incrementAndGet();
        item.set(true);
    }

    @Override
    public void destroy(AtomicBoolean item) {
        destroyed.incrementAndGet();
    }
}
