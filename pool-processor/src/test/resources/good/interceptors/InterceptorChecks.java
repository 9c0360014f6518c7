package interceptors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.ItemFactory;
import dev.pooled.Pool;
import dev.pooled.annotation.Pooled;
import dev.pooled.support.ClientLease;
import dev.pooled.support.Interceptor;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

public class InterceptorChecks {
    interface Download extends AutoCloseable {
        int read() throws IOException;

        @Override
        void close();
    }

    interface Ftp {
        Ftp changeTo(String folder) throws IOException;

        Download download(String name) throws IOException;

        void cancel(Download download) throws IOException;

        void ping() throws TimeoutException;

        CompletableFuture<String> stat(String name);

        boolean isOpen();

        String target();

        <T> T unwrap(Class<T> type);
    }

    static class Server implements Ftp {
        final List<String> log = new ArrayList<>();

        public Ftp changeTo(String folder) { log.add("cd " + folder); return this; }

        public Download download(String name) throws IOException {
            if (name.startsWith("!")) {
                throw name.equals("!missing") ? new FileNotFoundException() : new IOException(name);
            }
            return new Download() {
                public int read() { return 1; }

                public void close() { log.add("close " + name); }
            };
        }

        public void cancel(Download download) {}

        public void ping() {}

        public CompletableFuture<String> stat(String name) {
            return CompletableFuture.failedFuture(new FileNotFoundException());
        }

        public boolean isOpen() { return true; }

        public String target() { return "the server's own"; }

        public <T> T unwrap(Class<T> type) { return type.cast(this); }
    }

    static class Visit extends Interceptor<Ftp> {
        final List<String> log;
        boolean moved;

        Visit(Server server) {
            super(server);
            log = server.log;
        }

        public Ftp changeTo(String folder) throws IOException {
            moved = true;
            return target().changeTo(folder);
        }

        @Override
        public void beforeCall() { log.add("call"); }

        @Override
        public void beforeUnwrap() { log.add("unwrap"); }

        @Override
        protected boolean isReusableAfter(Throwable failure) {
            if ("!undecided".equals(failure.getMessage())) {
                throw new IllegalArgumentException();
            }
            return failure instanceof FileNotFoundException;
        }

        @Override
        protected void closeLeftOpen(AutoCloseable objects) throws Exception {
            log.add("left open");
            objects.close();
        }
    }

    @Pooled(max = 1, guard = Download.class, throwsWhenClosed = {FileNotFoundException.class, TimeoutException.class})
    @Pooled(name = "Bare", throwsWhenClosed = {IOException.class, UnsupportedOperationException.class})
    static class Visits implements ItemFactory<Visit> {
        final Server server = new Server();

        public Visit create() { return new Visit(server); }

        public void reset(Visit visit) throws IOException {
            if (visit.moved) {
                visit.target().changeTo("/");
                visit.moved = false;
            }
        }
    }

    public static void theItemAnswersItsOwnMethodsAndHearsOfTheOthers() throws IOException {
        Visits visits = new Visits();
        try (var pool = new VisitPool(visits); var client = pool.client()) {
            assertThat(client.changeTo("a")).isSameAs(client);
            assertThat(client.isOpen()).isTrue();
            assertThat(client.target()).isEqualTo("the server's own");
            try (Download download = client.download("b")) {
                download.read();
            }
            client.download("c");
        }
        assertThat(visits.server.log)
                .containsExactly("cd a", "call", "call", "call", "close b", "call", "left open", "close c", "cd /");
    }

    public static void unwrapGivesTheWrapperIfItCanAndOtherwiseTellsTheItem() {
        Visits visits = new Visits();
        try (var pool = new BareVisitPool(visits); var client = pool.client()) {
            assertThat(client.unwrap(Ftp.class)).isSameAs(client);
            assertThat(visits.server.log).isEmpty();
            assertThat(client.unwrap(Server.class)).isSameAs(visits.server);
            assertThat(visits.server.log).containsExactly("unwrap");
        }
    }

    public static void theItemDecidesWhichFailuresItOutlives() {
        try (var pool = new VisitPool(new Visits())) {
            List<Long> made = new ArrayList<>();
            for (String name : List.of("!missing", "!broken", "!undecided")) {
                try (var client = pool.client()) {
                    assertThat(client.stat(name)).isCompletedExceptionally();
                    assertThatThrownBy(() -> client.download(name)).isInstanceOf(IOException.class);
                }
                made.add(pool.call(item -> pool.stats().totalCreated()));
            }
            assertThat(made).containsExactly(1L, 2L, 3L);
        }
    }

    public static void aClosedClientThrowsTheFirstFailureThatEachMethodAllows() throws IOException {
        try (var pool = new VisitPool(new Visits()); var bare = new BareVisitPool(new Visits())) {
            VisitClient client = pool.client();
            Download download = client.download("a");
            client.close();

            assertThatThrownBy(download::read).isInstanceOf(FileNotFoundException.class).hasMessageContaining("has ended");
            assertThatThrownBy(() -> client.changeTo("a")).isInstanceOf(FileNotFoundException.class);
            assertThatThrownBy(client::ping).isInstanceOf(TimeoutException.class);
            assertThatThrownBy(client::target).isInstanceOf(IllegalStateException.class);
            try (var next = pool.client()) {
                assertThatThrownBy(() -> next.cancel(download)).isInstanceOf(FileNotFoundException.class);
            }
            BareVisitClient other = bare.client();
            other.close();
            assertThatThrownBy(other::ping).isInstanceOf(UnsupportedOperationException.class);
        }
    }

    public static void aHandBuiltPoolLendsClientsToo() {
        try (Pool<Visit> pool = Pool.builder(new Visits()).build()) {
            try (var client = new VisitClient(ClientLease.of(pool.lease()))) {
                assertThat(client.isOpen()).isTrue();
                assertThat(pool.stats().leased()).isOne();
            }
            assertThat(pool.stats().leased()).isZero();
        }
    }
}
