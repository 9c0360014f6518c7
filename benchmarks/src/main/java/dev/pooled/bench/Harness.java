package dev.pooled.bench;

import dev.pooled.bench.plan.Job;
import dev.pooled.bench.plan.Job.Style;
import dev.pooled.bench.plan.Measurement;
import dev.pooled.bench.workload.Floor;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs one job under JMH.
 *
 * @param effort how long it runs
 * @param profilers JMH profilers, each as {@code name} or {@code name:options}
 * @param jvmArguments more arguments for the forked JVMs
 * @param verbose whether JMH's own output is shown
 */
record Harness(Effort effort, List<String> profilers, List<String> jvmArguments, boolean verbose) {
    // Touched in advance, or a pool that allocates would pay for first-use page faults all through a short run.
    private static final List<String> HEAP = List.of("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch");
    // JMH uses Unsafe, which would print four lines for every JVM.
    private static final List<String> NO_UNSAFE_WARNING =
            Runtime.version().feature() >= 23 ? List.of("--sun-misc-unsafe-memory-access=allow") : List.of();

    Measurement run(Job job) throws RunnerException {
        RunResult result = new Runner(options(job).build()).runSingle();
        List<IterationResult> iterations = result.getBenchmarkResults().stream()
                .flatMap(fork -> fork.getIterationResults().stream())
                .toList();
        if (job.style() == Style.CALLS) {
            return new Measurement(
                    iterations.stream()
                            .map(iteration -> 1 / iteration.getPrimaryResult().getScore())
                            .toList(),
                    mean(secondary(iterations, "gc.alloc.rate.norm")),
                    null,
                    null);
        }
        double creations = mean(secondary(iterations, "creationsPerLease"));
        return new Measurement(
                secondary(iterations, "figure"),
                null,
                job.style() == Style.CROWD
                        ? Collections.max(secondary(lastOfEachFork(result), "longestWaitNanos"))
                        : null,
                creations > 0 ? creations : null);
    }

    /** The wait that an iteration reports covers those before it. */
    private static List<IterationResult> lastOfEachFork(RunResult result) {
        return result.getBenchmarkResults().stream()
                .map(fork -> fork.getIterationResults().stream()
                        .reduce((earlier, later) -> later)
                        .orElseThrow())
                .toList();
    }

    private ChainedOptionsBuilder options(Job job) {
        int millis = effort.millis() * job.stretch();
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(Pattern.quote(Floor.class.getPackageName() + "." + job.benchmark()) + "$")
                .forks(effort.forks())
                .warmupIterations(effort.warmups())
                .measurementIterations(effort.iterations())
                .threads(job.threads())
                .timeUnit(TimeUnit.NANOSECONDS)
                .timeout(TimeValue.milliseconds(30_000L + millis))
                .jvmArgsPrepend(Stream.of(HEAP, NO_UNSAFE_WARNING, jvmArguments)
                        .flatMap(List::stream)
                        .toArray(String[]::new))
                .shouldFailOnError(true)
                .verbosity(verbose || !profilers.isEmpty() ? VerboseMode.NORMAL : VerboseMode.SILENT);
        job.params().forEach(options::param);
        for (String profiler : profilers) {
            String[] parts = profiler.split(":", 2);
            options.addProfiler(parts[0], parts.length == 2 ? parts[1] : "");
        }
        return switch (job.style()) {
            // Throughput adds up over threads, so its inverse is wall time per operation.
            case CALLS ->
                options.mode(Mode.Throughput)
                        .operationsPerInvocation(job.operations())
                        .warmupTime(TimeValue.milliseconds(millis))
                        .measurementTime(TimeValue.milliseconds(millis))
                        .addProfiler(GCProfiler.class);
            case CROWD -> options.mode(Mode.SingleShotTime).param("millis", Integer.toString(millis));
            // These hardly vary, and one iteration can take a second.
            case ONCE, HEAP ->
                options.mode(Mode.SingleShotTime)
                        .warmupIterations(Math.min(1, effort.warmups()))
                        .measurementIterations(Math.min(3, effort.iterations()));
        };
    }

    private static double mean(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    }

    private static List<Double> secondary(List<IterationResult> iterations, String label) {
        return iterations.stream()
                .map(iteration -> Objects.requireNonNull(
                                iteration.getSecondaryResults().get(label), "JMH gave no " + label)
                        .getScore())
                .toList();
    }
}
