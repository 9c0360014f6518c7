package dev.pooled.survival;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.util.concurrent.FutureTask;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** An error at each step of the engine in turn, once or for the rest of that thread's operation. */
class FaultInjectionTest {
    private static final int SEEDS = Integer.getInteger("pooled.test.faultSeeds", 5);
    private static final ClassLoader LOADER = new FaultyLoader();

    private final Logger logger = Logger.getLogger("dev.pooled");

    @BeforeEach
    void silenceTheLog() {
        logger.setLevel(Level.OFF);
    }

    @AfterEach
    void restoreTheLog() {
        logger.setLevel(null);
    }

    static Stream<Arguments> stories() {
        // The last three have maxLeaseTime, close a keyed pool with leaks, and deliver through the user's executor.
        return IntStream.concat(IntStream.range(0, SEEDS).map(i -> 11 * i), IntStream.of(65, 352, 616))
                .distinct()
                .boxed()
                .flatMap(seed -> Stream.of(Arguments.of(seed, false), Arguments.of(seed, true)));
    }

    @ParameterizedTest
    @MethodSource("stories")
    void thePoolKeepsItsCapacityAndItsTimeouts(int seed, boolean lasting) throws Exception {
        Method atEveryStep =
                LOADER.loadClass(FaultyRun.class.getName()).getMethod("atEveryStep", int.class, boolean.class);

        assertThat(stepsOf(atEveryStep, seed, lasting)).isGreaterThan(500);
    }

    @Test
    void aWorkerLosesNoTaskAndIsReplacedOnceItHasEnded() throws Exception {
        Method atEveryStep = LOADER.loadClass(FaultyWorker.class.getName()).getMethod("atEveryStep");

        assertThat(stepsOf(atEveryStep)).isGreaterThan(20);
    }

    /** On a thread of its own, whose short stack makes the many builds and exceptions quick. */
    private static long stepsOf(Method atEveryStep, Object... arguments) throws Exception {
        FutureTask<Object> steps = new FutureTask<>(() -> atEveryStep.invoke(null, arguments));
        new Thread(steps).start();
        return (long) steps.get();
    }
}
