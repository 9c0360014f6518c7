package dev.pooled.bench.contender;

import com.zaxxer.hikari.util.ConcurrentBag;
import dev.pooled.bench.item.Source;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** HikariCP's bare {@code ConcurrentBag}, without the clock reads and proxies of the data source around it. */
final class HikariBagLender<T> implements Lender<T, HikariBagLender.Entry<T>> {
    private static final long PATIENCE_MILLIS = PATIENCE.toMillis();

    private final ConcurrentBag<Entry<T>> bag = new ConcurrentBag<>(waiting -> {});

    HikariBagLender(Source<T> source, Shape shape) throws Exception {
        shape.requireNoCheck();
        for (int i = 0; i < shape.size(); i++) {
            bag.add(new Entry<>(source.create()));
        }
    }

    @Override
    public Entry<T> take() throws InterruptedException {
        return Objects.requireNonNull(bag.borrow(PATIENCE_MILLIS, TimeUnit.MILLISECONDS), "timed out");
    }

    @Override
    public T item(Entry<T> entry) {
        return entry.item;
    }

    @Override
    public void give(Entry<T> entry) {
        bag.requite(entry);
    }

    @Override
    public void close() {
        bag.close();
    }

    static final class Entry<T> implements ConcurrentBag.IConcurrentBagEntry {
        private static final VarHandle STATE;

        static {
            try {
                STATE = MethodHandles.lookup().findVarHandle(Entry.class, "state", int.class);
            } catch (ReflectiveOperationException e) {
                throw new ExceptionInInitializerError(e);
            }
        }

        private final T item;
        private volatile int state;

        // Real entries are larger and lie among their connections. Bare ones would share cache lines.
        long pad1, pad2, pad3, pad4, pad5, pad6, pad7, pad8;

        Entry(T item) {
            this.item = item;
        }

        @Override
        public boolean compareAndSet(int expected, int next) {
            return STATE.compareAndSet(this, expected, next);
        }

        @Override
        public void setState(int next) {
            state = next;
        }

        @Override
        public int getState() {
            return state;
        }
    }
}
