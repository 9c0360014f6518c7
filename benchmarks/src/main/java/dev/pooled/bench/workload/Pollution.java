package dev.pooled.bench.workload;

import dev.pooled.Lease;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.PoolListener;
import dev.pooled.annotation.Pooled;
import dev.pooled.bench.contender.Contender;
import dev.pooled.bench.contender.Lender;
import dev.pooled.bench.contender.Shape;
import dev.pooled.bench.item.ConnectionPool;
import dev.pooled.bench.item.Source;
import dev.pooled.bench.item.StubDriver;
import dev.pooled.bench.item.WidgetFactory;
import dev.pooled.bench.item.WidgetPool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Gives the JIT compiler the profile of a large application before a measurement: several pools, item types and
 * factories, and slow paths that have run. The pools stay open until the JVM ends.
 */
final class Pollution {
    private static final int ROUNDS = 10_000;
    private static final List<Object> LIVE = new ArrayList<>();

    private Pollution() {}

    static void spread(Contender contender) throws Exception {
        List<Source<?>> sources =
                List.of(new WidgetFactory(), new StubDriver(), new NoteFactory(), new BufferFactory());
        for (Source<?> source : sources) {
            contend(contender, source);
        }
        if (contender == Contender.POOLED) {
            List<Pool<?>> pools = List.of(
                    new WidgetPool(
                            new WidgetFactory(), builder -> builder.max(2).listener(new PoolListener() {})),
                    new ConnectionPool(
                            new StubDriver(), builder -> builder.max(2).maxLifetime(Duration.ofMinutes(30))),
                    new NotePool(
                            new NoteFactory(),
                            builder -> builder.max(2).preparation(note -> true).inlineReadyCheck(true)),
                    new ByteArrayPool(
                            new BufferFactory(),
                            builder -> builder.max(2).maxUses(1000).idleTimeout(Duration.ofMinutes(1))));
            LIVE.addAll(pools);
            for (int round = 0; round < ROUNDS; round++) {
                for (Pool<?> pool : pools) {
                    useEveryWay(pool, round);
                }
            }
        }
    }

    private static <T> void contend(Contender contender, Source<T> source) throws Exception {
        Shape shape = Shape.of(2);
        Lender<T, Object> lender = contender.open(source, shape);
        LIVE.add(lender);
        Crowd<T> crowd = new Crowd<>(lender, item -> Contention.yieldOnce());
        crowd.start(shape, 6);
        Thread.sleep(100);
        crowd.stop();
    }

    private static <T> void useEveryWay(Pool<T> pool, int round) {
        // Three kinds of work for each method: two would still be inlined.
        pool.run(item -> Objects.requireNonNull(item, "item"));
        pool.run(Objects::requireNonNull);
        pool.run(item -> {});
        pool.call(Object::hashCode);
        pool.call(Object::getClass);
        pool.call(item -> round);
        pool.callAsync(CompletableFuture::completedFuture).join();
        if (round % 100 == 0) {
            Lease<T> first = pool.lease();
            // Not a nested lease, whose reserve would hold the waiter below back for a quarter of a second.
            Lease<T> second = pool.leaseAsync().join();
            pool.leaseAsync().cancel(false);
            CompletableFuture<Lease<T>> waiter = pool.leaseAsync();
            first.release();
            first.release();
            waiter.join().release();
            second.invalidate();
        }
    }

    /** An item that needs a reset. */
    static final class Note {
        boolean written;
    }

    @Pooled
    static final class NoteFactory implements Source<Note> {
        @Override
        public Note create() {
            return new Note();
        }

        @Override
        public void reset(Note note) {
            note.written = false;
        }

        @Override
        public boolean isReady(Note note) {
            return !note.written;
        }

        @Override
        public Pool<Note> generatedPool(Consumer<PoolBuilder<Note>> customizer) {
            return new NotePool(this, customizer);
        }
    }

    @Pooled
    static final class BufferFactory implements Source<byte[]> {
        @Override
        public byte[] create() {
            return new byte[64];
        }

        @Override
        public void reset(byte[] buffer) {
            Arrays.fill(buffer, (byte) 0);
        }

        @Override
        public boolean isReady(byte[] buffer) {
            return buffer[0] == 0;
        }

        @Override
        public Pool<byte[]> generatedPool(Consumer<PoolBuilder<byte[]>> customizer) {
            return new ByteArrayPool(this, customizer);
        }
    }
}
