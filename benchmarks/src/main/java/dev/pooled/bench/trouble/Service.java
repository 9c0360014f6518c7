package dev.pooled.bench.trouble;

import dev.pooled.bench.contender.JdbcContender;
import java.io.Closeable;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.sql.DataSource;

/** Request threads on one data source, which has its defaults and all of its 10 connections open. */
final class Service implements Closeable {
    private static final int CONNECTIONS = 10;
    private static final int RUSH = 32;
    private static final int RETRYING = 4;
    private static final long PAUSE_MILLIS = 10;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final DataSource pool;

    private Service(DataSource pool) throws Exception {
        this.pool = pool;
        // Each on a thread of its own, so that the pool sees no nesting yet.
        CountDownLatch allOpen = new CountDownLatch(CONNECTIONS);
        Callable<Boolean> holder = () -> {
            try (Connection connection = pool.getConnection()) {
                allOpen.countDown();
                allOpen.await();
                return query(connection);
            }
        };
        for (Future<Boolean> held : threads.invokeAll(Collections.nCopies(CONNECTIONS, holder))) {
            held.get();
        }
    }

    static Service pooled(String url) throws Exception {
        return new Service(JdbcContender.POOLED.open(url, null));
    }

    static Service hikari(String url) throws Exception {
        return new Service(JdbcContender.HIKARI.open(url, null));
    }

    /** Requests come together. Each works on one connection, and then needs a second. */
    Future<String> nestedRush() {
        return threads.submit(() -> {
            CountDownLatch gathered = new CountDownLatch(RUSH);
            long start = System.nanoTime();
            List<Future<Boolean>> requests = new ArrayList<>();
            for (int i = 0; i < RUSH; i++) {
                requests.add(threads.submit(() -> {
                    gathered.countDown();
                    gathered.await();
                    return nest();
                }));
            }
            int failed = 0;
            for (Future<Boolean> request : requests) {
                failed += request.get() ? 0 : 1;
            }
            return seconds(System.nanoTime() - start) + ", " + failed + " of " + RUSH + " fail";
        });
    }

    private boolean nest() throws InterruptedException {
        try (Connection outer = pool.getConnection()) {
            query(outer);
            Thread.sleep(PAUSE_MILLIS);
            try (Connection inner = pool.getConnection()) {
                return query(inner);
            }
        } catch (SQLException refused) {
            return false;
        }
    }

    /** Callers try until one has an answer, and this yields when. */
    Future<Long> firstAnswer() {
        Callable<Long> caller = () -> {
            while (true) {
                try (Connection connection = pool.getConnection()) {
                    query(connection);
                    return System.nanoTime();
                } catch (SQLException stillDown) {
                    Thread.sleep(PAUSE_MILLIS);
                }
            }
        };
        return threads.submit(() -> threads.invokeAny(Collections.nCopies(RETRYING, caller)));
    }

    private static boolean query(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute("SELECT 1");
        }
    }

    static String seconds(long nanos) {
        return String.format(Locale.ROOT, "%.2f s", nanos / 1e9);
    }

    @Override
    public void close() throws IOException {
        threads.shutdownNow();
        try {
            ((AutoCloseable) pool).close();
        } catch (Exception failure) {
            throw new IOException("The pool did not close", failure);
        }
    }
}
