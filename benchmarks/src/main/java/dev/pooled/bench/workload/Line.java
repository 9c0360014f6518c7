package dev.pooled.bench.workload;

import dev.pooled.bench.contender.AsyncContender;
import dev.pooled.bench.contender.AsyncLender;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Non-blocking requests that wait for a pool's only item, which this class holds. */
final class Line {
    final AsyncLender<Object> lender;

    private final AtomicReference<@Nullable Object> granted = new AtomicReference<>();
    private final Consumer<Object> keep = granted::setRelease;
    private Object held;
    private int waiting;

    Line(AsyncContender contender) throws InterruptedException {
        lender = contender.open(1);
        lender.take(keep);
        held = awaitGrant(granted);
    }

    void add(int requests) {
        for (int i = 0; i < requests; i++) {
            lender.take(keep);
        }
        waiting += requests;
    }

    /** Releases the item and returns when the first waiter's callback has run, on whatever thread. */
    void serveOne() throws InterruptedException {
        lender.give(held);
        held = awaitGrant(granted);
        waiting--;
    }

    void close() throws InterruptedException {
        while (waiting > 0) {
            serveOne();
        }
        lender.give(held);
        lender.close();
    }

    private static Object awaitGrant(AtomicReference<@Nullable Object> granted) throws InterruptedException {
        Object handle;
        while ((handle = granted.getAcquire()) == null) {
            Spin.once();
        }
        granted.setPlain(null);
        return handle;
    }
}
