package dev.pooled.examples.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pooled.PoolListener;
import dev.pooled.jdbc.PooledDataSource;
import dev.pooled.redis.RedisSharedLimit;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * One process of the fleet. It reads its settings from its input, then lines that say whether it is busy. At the end of
 * its input it prints its {@link Result}.
 */
public final class Pod implements PoolListener {
    static final int COUNT = 4;
    static final int CONNECTIONS = 16;

    private static final int CALLERS = 24;
    private static final String QUERY = "select pg_sleep(0.02)";

    private final AtomicInteger queries = new AtomicInteger();
    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger mostAtOnce = new AtomicInteger();
    private final AtomicInteger refused = new AtomicInteger();
    private final BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));

    private volatile boolean busy;
    private volatile boolean ended;

    private Pod() {}

    public static void main(String[] args) throws Exception {
        new Pod().run(Boolean.parseBoolean(args[0]));
    }

    @Override
    public void creationFailed(String poolId, Throwable failure) {
        refused.incrementAndGet();
    }

    private void run(boolean shared) throws Exception {
        // Not arguments, which every user of the machine can read, since they may hold passwords.
        var postgres = new PGSimpleDataSource();
        postgres.setURL(input.readLine());
        String redisUrl = input.readLine();
        if (shared) {
            try (var limit = RedisSharedLimit.connect(redisUrl, "fleet-example", CONNECTIONS);
                    var dataSource = new PooledDataSource(
                            postgres, pool -> pool.max(CONNECTIONS).limit(limit))) {
                serve(dataSource);
            }
        } else {
            try (var dataSource = new PooledDataSource(postgres, pool -> pool.max(CONNECTIONS / COUNT))) {
                serve(dataSource);
            }
        }
    }

    private void serve(PooledDataSource dataSource) throws Exception {
        dataSource.pool().addListener(this);
        dataSource.getConnection().close();
        System.out.println("ready");
        input.readLine();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<?>> callers = IntStream.range(0, CALLERS)
                .<Future<?>>mapToObj(number -> threads.submit(() -> call(dataSource, number == 0)))
                .toList();
        threads.shutdown();
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            busy = Boolean.parseBoolean(line);
        }
        int finished = queries.get();
        ended = true;
        for (Future<?> caller : callers) {
            caller.get();
        }
        System.out.println(new Result(finished, mostAtOnce.get(), refused.get()).toLine());
    }

    /** A busy pod's callers never rest. A quiet pod has one caller, who rests between queries. */
    private boolean call(DataSource dataSource, boolean alsoWhileQuiet) throws SQLException, InterruptedException {
        while (!ended) {
            if (busy || alsoWhileQuiet) {
                query(dataSource);
            }
            if (!busy) {
                Thread.sleep(alsoWhileQuiet ? 100 : 10);
            }
        }
        return true;
    }

    private void query(DataSource dataSource) throws SQLException {
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement()) {
            mostAtOnce.accumulateAndGet(running.incrementAndGet(), Math::max);
            statement.execute(QUERY);
            running.decrementAndGet();
        }
        queries.incrementAndGet();
    }
}
