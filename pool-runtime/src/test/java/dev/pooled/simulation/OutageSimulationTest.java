package dev.pooled.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Pool;
import dev.pooled.PoolOptions;
import dev.pooled.engine.Blueprint;
import dev.pooled.engine.PoolEngine;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.hook.Hooks;
import dev.pooled.simulation.Backend.State;
import dev.pooled.support.ClientLease;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The real engine with default options, under seeded traffic, against a backend that goes through an outage. */
@ParameterizedClass
@MethodSource("seeds")
class OutageSimulationTest {
    private static final long RECOVERY = 2_000;

    private record Served(long asked, long at) {}

    private final Logger logger = Logger.getLogger("dev.pooled");
    private final Agenda agenda = new Agenda();
    private final Backend backend = new Backend(agenda);
    private final List<Served> served = new ArrayList<>();

    @Parameter
    int seed;

    private SplittableRandom random;
    private Pool<Backend.Connection> pool;
    private int meanGap;
    private long outage;
    private int asked;
    private boolean quiet;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("pooled.test.modelSeeds", 40));
    }

    @BeforeEach
    void warmUp() {
        logger.setLevel(Level.OFF);
        random = new SplittableRandom(seed);
        meanGap = random.nextInt(40, 400);
        outage = 10L * random.nextInt(100, 6_000);
        pool = PoolEngine.start(new Blueprint<>(
                "simulated",
                PoolOptions.defaults(),
                new Hooks<>(backend, backend, List.of()),
                List.of(),
                null,
                null,
                ClientLease::holdFor,
                new Environment(new Time(agenda.threads), agenda.threads, agenda.threads)));
        // A burst leaves idle items behind.
        IntStream.range(0, random.nextInt(60)).forEach(unused -> call(1_000));
        keepCalling();
        agenda.run(5_000);
        backend.logins = 0;
    }

    @AfterEach
    void nothingIsLeft() {
        quiet = true;
        var closed = pool.closeAsync();
        agenda.run(60_000);
        logger.setLevel(null);
        assertThat(closed).isCompleted();
        assertThat(backend.open()).isZero();
    }

    private void keepCalling() {
        if (!quiet) {
            call(random.nextInt(10, 60));
            agenda.after(random.nextInt(1, 2 * meanGap), this::keepCalling);
        }
    }

    private void call(int workMillis) {
        long since = agenda.now();
        asked++;
        var unused = pool.callAsync(connection -> {
            served.add(new Served(since, agenda.now()));
            CompletableFuture<Boolean> work = new CompletableFuture<>();
            agenda.after(workMillis, () -> work.complete(true));
            return work;
        });
    }

    private void goThrough(State state, long millis) {
        backend.become(state);
        agenda.run(millis);
    }

    /** Once the backend has been up for two seconds, no caller waits longer than it takes to work off the queue. */
    private void assertRecovers() {
        long backAt = agenda.now();
        call(10);
        goThrough(State.UP, 10_000);
        assertThat(served).anyMatch(lease -> lease.at > backAt + 100 && lease.at <= backAt + RECOVERY);
        assertThat(served)
                .filteredOn(lease -> lease.asked > backAt + 2 * RECOVERY)
                .isNotEmpty()
                .allMatch(lease -> lease.at - lease.asked < 500);
    }

    /** One burst of {@code maxConcurrentCreates}, a few quick retries, and then at most two logins a second. */
    private void assertNoStorm(long millis) {
        assertThat((long) backend.logins).isLessThanOrEqualTo(8 + 5 + millis / 500);
    }

    @Test
    void down() {
        goThrough(State.DOWN, outage);
        assertNoStorm(outage);
        assertRecovers();
    }

    @Test
    void silent() {
        goThrough(State.SILENT, outage);
        assertNoStorm(outage);
        assertRecovers();
    }

    @Test
    void failedOver() {
        backend.become(State.SILENT);
        assertRecovers();
    }

    @Test
    void slow() {
        goThrough(State.SLOW, outage);
        // Each caller needs a connection for three seconds, so the pool must grow, but by no more than they need.
        assertThat(backend.logins).isLessThanOrEqualTo(2 * 3_100 / meanGap + 8);
        goThrough(State.UP, 3_000);
        assertRecovers();
    }

    @Test
    void flapping() {
        for (int flap = 0; flap < 8; flap++) {
            long down = 10L * random.nextInt(10, 300);
            backend.logins = 0;
            goThrough(State.DOWN, down);
            assertNoStorm(down);
            goThrough(State.UP, 10L * random.nextInt(10, 300));
        }
        assertRecovers();
    }

    @Test
    void limited() {
        goThrough(State.DOWN, 10);
        goThrough(State.LIMITED, outage);
        quiet = true;
        agenda.run(5_000);

        assertThat(served).hasSize(asked);
        assertNoStorm(outage + 1_500);
    }
}
