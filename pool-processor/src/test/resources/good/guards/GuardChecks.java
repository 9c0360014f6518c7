package guards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

public class GuardChecks {
    interface Cursor extends AutoCloseable {
        boolean isOpen();

        @Override
        void close() throws IOException;
    }

    interface Scrolling extends Cursor {}

    interface Schema {}

    /** One object with two unrelated interfaces, as SQLite's result sets are their own metadata. */
    static class Handle implements Scrolling, Schema {
        final String name;
        final List<String> log;
        boolean open = true;

        Handle(String name, List<String> log) {
            this.name = name;
            this.log = log;
        }

        public boolean isOpen() { return open; }

        public void close() throws IOException {
            log.add(name);
            open = false;
            if (name.equals("stuck")) {
                throw new IOException();
            }
        }
    }

    @Pooled(defaultFactory = true, max = 1, reusableAfter = IOException.class,
            guard = {Cursor.class, Schema.class, Iterator.class, Stream.class})
    static class Store {
        public Cursor cursor(Cursor own) { return own; }

        public Cursor after(Runnable meanwhile, Cursor own) { meanwhile.run(); return own; }

        public Scrolling scrolling(Scrolling own) { return own; }

        public Schema schema(Schema own) { return own; }

        public CompletableFuture<Cursor> later(CompletableFuture<Cursor> work) { return work; }

        public boolean areOwn(Object first, Cursor... more) {
            return first instanceof Handle && Stream.of(more).allMatch(Handle.class::isInstance);
        }

        public Iterator<String> keys() { return List.of("a", "b").iterator(); }

        public Stream<? extends Number> values(Runnable onClose) { return Stream.of(1, 2).onClose(onClose); }

        public void guard(Object result, Class<?> type) {}
    }

    public static void closesWhatIsStillOpenOnceAndNewestFirstBeforeTheReset() throws IOException {
        List<String> log = new ArrayList<>();
        ItemFactory<Store> stores = new ItemFactory<>() {
            public Store create() { return new Store(); }

            public void reset(Store store) { log.add("reset"); }
        };
        try (var pool = new StorePool(stores)) {
            StoreClient client = pool.client();
            client.cursor(new Handle("first", log));
            client.cursor(new Handle("by hand", log)).close();
            Handle behindItsBack = new Handle("by its parent", log);
            client.cursor(behindItsBack);
            behindItsBack.close();
            client.scrolling(new Handle("last", log));
            client.close();
            client.close();
        }
        assertThat(log).containsExactly("by hand", "by its parent", "last", "first", "reset");
    }

    public static void aFailureToCloseRetiresTheItemAndTheRestIsStillClosed() {
        List<String> log = new ArrayList<>();
        try (var pool = new StorePool()) {
            try (var client = pool.client()) {
                client.cursor(new Handle("first", log));
                client.cursor(new Handle("stuck", log));
            }
            assertThat(log).containsExactly("stuck", "first");
            assertThat(pool.call(item -> pool.stats().totalCreated()).longValue()).isEqualTo(2);
        }
    }

    public static void anObjectHasOneWrapperForEachInterfaceHoweverManyAreOpen() {
        List<String> log = new ArrayList<>();
        List<Handle> handles = IntStream.range(0, 500).mapToObj(i -> new Handle("h" + i, log)).toList();
        try (var pool = new StorePool(); var client = pool.client()) {
            List<Cursor> cursors = handles.stream().map(client::cursor).toList();
            List<Schema> schemas = handles.stream().map(client::schema).toList();

            assertThat(handles.stream().<Cursor>map(client::scrolling)).containsExactlyElementsOf(cursors);
            assertThat(handles.stream().map(client::schema)).containsExactlyElementsOf(schemas);
            assertThat(client.cursor(null)).isNull();
        }
        assertThat(log).hasSize(500).doesNotHaveDuplicates();
    }

    public static void objectsFromSeveralThreadsThatAreClosedInAnyOrderAreEachClosedOnce() throws Exception {
        List<String> log = Collections.synchronizedList(new ArrayList<>());
        try (var pool = new StorePool(); var client = pool.client()) {
            List<CompletableFuture<Void>> threads = IntStream.range(0, 4).mapToObj(seed -> CompletableFuture.runAsync(() -> {
                Random random = new Random(seed);
                List<Handle> handles = new ArrayList<>();
                List<Cursor> cursors = new ArrayList<>();
                for (int i = 0; i < 2000; i++) {
                    handles.add(new Handle(seed + "/" + i, log));
                    cursors.add(client.cursor(handles.get(handles.size() - 1)));
                    int chosen = random.nextInt(handles.size());
                    assertThat(client.cursor(handles.get(chosen))).isSameAs(cursors.get(chosen));
                    if (random.nextInt(10) > 0) {
                        handles.remove(chosen);
                        assertThatCode(cursors.remove(chosen)::close).doesNotThrowAnyException();
                    }
                }
            }, task -> new Thread(task).start())).toList();
            threads.forEach(CompletableFuture::join);
        }
        assertThat(log).hasSize(8000).doesNotHaveDuplicates();
    }

    public static void whatACallReturnsAfterItsClientWasClosedIsClosedToo() {
        List<String> log = new ArrayList<>();
        try (var pool = new StorePool()) {
            StoreClient client = pool.client();
            client.after(client::close, new Handle("late", log));
        }
        assertThat(log).containsExactly("late");
    }

    public static void anObjectThatACacheHandsOutAgainIsClosedAgain() throws IOException {
        List<String> log = new ArrayList<>();
        Handle cached = new Handle("cached", log);
        try (var pool = new StorePool(); var client = pool.client()) {
            client.cursor(cached).close();
            cached.open = true;
            client.cursor(cached);
        }
        assertThat(log).containsExactly("cached", "cached");
    }

    public static void aLongLeaseLetsGoOfWhatIsClosedOrUnused() {
        try (var pool = new StorePool(); var client = pool.client()) {
            var cursor = new WeakReference<Object>(closedCursor(client));
            var schema = new WeakReference<Object>(unusedSchema(client));
            Awaitility.await().pollInSameThread().until(() -> {
                IntStream.range(0, 200).forEach(i -> closedCursor(client));
                System.gc();
                return cursor.get() == null && schema.get() == null;
            });
        }
    }

    public static void anArgumentIsUnwrappedAndAStaleOneIsNotTheItemsFault() {
        try (var pool = new StorePool()) {
            Cursor cursor;
            try (var client = pool.client()) {
                cursor = client.cursor(new Handle("cursor", new ArrayList<>()));
                Cursor[] more = {cursor, cursor};
                assertThat(client.areOwn(cursor, more)).isTrue();
                assertThat(more).containsExactly(cursor, cursor).doesNotHaveAnyElementsOfTypes(Handle.class);
            }
            try (var next = pool.client()) {
                assertThatThrownBy(() -> next.areOwn(cursor)).isInstanceOf(IllegalStateException.class);
            }
            assertThat(pool.call(item -> pool.stats().totalCreated()).longValue()).isOne();
        }
    }

    public static void whatAStageYieldsIsGuardedAndClosedWhenTheLeaseEnds() {
        List<String> log = new ArrayList<>();
        try (var pool = new StorePool()) {
            var work = new CompletableFuture<Cursor>();
            CompletableFuture<Cursor> seen;
            try (var client = pool.client()) {
                client.cursor(new Handle("early", log));
                seen = client.later(work);
            }
            assertThat(log).isEmpty();
            work.complete(new Handle("late", log));
            assertThat(seen.join()).isNotInstanceOf(Handle.class);
            assertThat(log).containsExactly("late", "early");
        }
    }

    public static void genericInterfacesKeepTheirArguments() {
        List<String> log = new ArrayList<>();
        try (var pool = new StorePool()) {
            Iterator<String> keys;
            try (var client = pool.client()) {
                keys = client.keys();
                assertThat(keys.next()).isEqualTo("a");
                assertThat(client.values(() -> log.add("closed")).map(Number::intValue).toList()).containsExactly(1, 2);
            }
            assertThatThrownBy(keys::next).isInstanceOf(IllegalStateException.class);
            assertThat(log).containsExactly("closed");
        }
    }

    private static Handle closedCursor(StoreClient client) {
        Handle handle = new Handle("closed", new ArrayList<>());
        client.cursor(handle);
        handle.open = false;
        return handle;
    }

    private static Schema unusedSchema(StoreClient client) {
        Schema schema = new Schema() {};
        client.schema(schema);
        return schema;
    }
}
