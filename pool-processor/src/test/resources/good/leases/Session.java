package leases;

import dev.pooled.annotation.Pooled;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;

@Pooled(defaultFactory = true, max = 1, facade = Calls.class)
public class Session implements Api {
    private static final AtomicInteger IDS = new AtomicInteger();

    private final int id = IDS.incrementAndGet();
    private boolean inTransaction;
    private volatile boolean closed;

    public int id() { return id; }

    public void fail(Exception failure) throws Exception { throw failure; }

    public <S extends CompletionStage<String>> S custom(S stage) { return stage; }

    public CompletableFuture<String> later(CompletableFuture<String> stage) { return stage; }

    public CompletionStage<? extends CharSequence> refuse() { throw new UnsupportedOperationException(); }

    public Object anything() { return this; }

    public <R> R pick(java.util.function.Function<Calls, R> picker) { return picker.apply(this); }

    public void shutdown() { closed = true; }

    public Api begin() {
        inTransaction = true;
        return this;
    }

    public boolean inTransaction() { return inTransaction; }

    public boolean isClosed() { return closed; }

    public Boolean isOpen() { return !closed; }

    public boolean isValid(int seconds) { return !closed; }

    public boolean isValid(String document) { return true; }

    public Iterator<String> rows() { return List.of("row").iterator(); }

    public <T> T unwrap(Class<T> type) { return type.cast(this); }

    public boolean isWrapperFor(Class<?> type) { return type.isInstance(this); }

    public void close() { closed = true; }

    public void close(Duration grace) { closed = true; }
}
