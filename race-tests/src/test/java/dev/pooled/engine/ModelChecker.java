package dev.pooled.engine;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.kotlinx.lincheck.util.ExceptionResult;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Validate;
import org.jetbrains.lincheck.datastructures.verifier.Verifier;

/**
 * Has Lincheck run a race in one interleaving after another, those with the fewest thread switches first. The order is
 * the same on every run, and a failure prints the steps that led to it.
 */
public final class ModelChecker {
    private static final int INTERLEAVINGS = Integer.getInteger("races.interleavings", 400);
    private static final SwitchPoints POINTS =
            SwitchPoints.valueOf(System.getProperty("races.switchPoints", "LOCK_FREE_STEPS"));

    /** Above the longest spin of the engine, which would otherwise count as a livelock. */
    private static final int LOOP_BOUND = 200;

    /** For one run. The first includes instrumenting the engine, which is slow on a loaded machine. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Lincheck makes its subject through a constructor without arguments. */
    private static Supplier<Race> current;

    static {
        Agent.install(POINTS);
    }

    private ModelChecker() {}

    static void check(int items, Consumer<Race> script) {
        check(items, List.of(), script);
    }

    static synchronized void check(int items, List<Race.Trait> traits, Consumer<Race> script) {
        current = () -> {
            Race race = new Race(items, traits);
            script.accept(race);
            return race;
        };

        List<List<Actor>> threads = IntStream.range(0, current.get().threads().size())
                .mapToObj(thread -> List.of(new Actor(Subject.RUN, List.of(thread))))
                .toList();
        ModelCheckingOptions options = new ModelCheckingOptions();
        POINTS.guarantees().forEach(options::addGuarantee);
        options.iterations(0)
                .addCustomScenario(new ExecutionScenario(List.of(), threads, List.of(), null))
                .invocationsPerIteration(INTERLEAVINGS)
                .verifier(NothingThrown.class)
                .loopBound(LOOP_BOUND)
                .invocationTimeout$lincheck(PATIENCE.toMillis())
                .check(Subject.class);
    }

    /** A race in the form that Lincheck runs. */
    public static final class Subject {
        private static final Method RUN = Stream.of(Subject.class.getMethods())
                .filter(method -> method.getName().equals("run"))
                .findAny()
                .orElseThrow();

        private final Race race = current.get();
        private final EndCheck endCheck = new EndCheck(race);

        public void run(int thread) {
            race.threads().get(thread).run();
        }

        @Validate
        public void validate() {
            endCheck.run();
        }
    }

    /** Takes the place of Lincheck's comparison with sequential runs, in which a blocking lease would never return. */
    public static final class NothingThrown implements Verifier {
        public NothingThrown(Class<?> unusedSpecification) {}

        @Override
        public boolean verifyResults(ExecutionScenario scenario, ExecutionResult results) {
            return results.getParallelResultsWithClock().stream()
                    .flatMap(List::stream)
                    .noneMatch(outcome -> outcome.getResult() instanceof ExceptionResult);
        }
    }
}
