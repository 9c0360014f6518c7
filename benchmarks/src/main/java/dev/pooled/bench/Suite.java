package dev.pooled.bench;

import static java.util.Objects.requireNonNullElse;

import dev.pooled.bench.plan.Catalog;
import dev.pooled.bench.plan.Job;
import dev.pooled.bench.plan.Need;
import dev.pooled.bench.plan.Peer;
import dev.pooled.bench.plan.Results;
import dev.pooled.bench.plan.Row;
import dev.pooled.bench.report.Chart;
import dev.pooled.bench.report.Numbers;
import dev.pooled.bench.report.Summary;
import dev.pooled.bench.report.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the benchmarks, and writes the results, a table and a chart. */
@Command(
        name = "benchmarks",
        sortOptions = false,
        description = "Measures Pooled beside other pools, and writes results.json, table.md and chart.svg.")
public final class Suite implements Callable<Integer> {
    @Option(names = "--quick", description = "Run only 1 thread, 2 threads and leaseAsync.")
    boolean quick;

    @Option(names = "--rows", paramLabel = "REGEX", description = "Only rows whose whole id matches.")
    Pattern rowIds = Pattern.compile(".*");

    @Option(
            names = "--contenders",
            split = ",",
            paramLabel = "NAME",
            description = "Run only these, such as pooled,floor.")
    List<String> contenders = new ArrayList<>();

    @Option(names = "--list", description = "List the rows and their contenders.")
    boolean list;

    @Option(names = "--long", description = "3 JVMs per figure, with 5 + 5 iterations of a second.")
    boolean longRun;

    @Option(names = "--forks", paramLabel = "N", description = "JVMs per figure (1).")
    @Nullable
    Integer forks;

    @Option(names = "--warmups", paramLabel = "N", description = "Warm-up iterations (3).")
    @Nullable
    Integer warmups;

    @Option(names = "--iterations", paramLabel = "N", description = "Measured iterations (5).")
    @Nullable
    Integer iterations;

    @Option(names = "--millis", paramLabel = "N", description = "Length of an iteration (200).")
    @Nullable
    Integer millis;

    @Option(names = "--prof", paramLabel = "NAME[:OPTIONS]", description = "Add a JMH profiler, such as stack or jfr.")
    List<String> profilers = new ArrayList<>();

    @Option(names = "--jvm-arg", paramLabel = "ARG", description = "Pass an argument to the measuring JVMs.")
    List<String> jvmArguments = new ArrayList<>();

    @Option(names = "--verbose", description = "Show the output of JMH and of the measuring JVMs.")
    boolean verbose;

    @Option(
            names = "--render",
            arity = "1..*",
            paramLabel = "FILE",
            description = "Report saved results instead of measuring. Later files override earlier ones.")
    List<Path> saved = new ArrayList<>();

    @Option(names = "--out", paramLabel = "DIR", description = "Where to write (${DEFAULT-VALUE}).")
    Path directory = Path.of("target", "benchmark-results");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    private boolean failed;

    private Suite() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Suite())
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof IllegalArgumentException || failure instanceof IOException)) {
                        throw failure;
                    }
                    System.err.println(failure instanceof IOException ? failure : failure.getMessage());
                    return 2;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        List<Row> rows = selectedRows();
        if (list) {
            rows.forEach(row -> System.out.printf(
                    "%-26s %-46s %s%n",
                    row.id(), row.title(), String.join(",", contendersOf(row).toList())));
            return 0;
        }
        Files.createDirectories(directory);
        Results results = saved.isEmpty() ? measure(rows) : Results.read(saved);
        results.rows().retainAll(rows.stream().map(Row::id).toList());
        Files.writeString(directory.resolve("table.md"), Table.markdown(results));
        Files.writeString(directory.resolve("chart.svg"), Chart.svg(results));
        System.out.println();
        System.out.println(Summary.text(results));
        System.out.println("Table and chart: " + directory);
        return failed ? 1 : 0;
    }

    private List<Row> selectedRows() {
        List<String> known =
                Catalog.rows().stream().flatMap(Suite::contendersOf).distinct().toList();
        if (!known.containsAll(contenders)) {
            throw new IllegalArgumentException(
                    "--contenders takes " + String.join(", ", known) + ", but got " + contenders);
        }
        List<Row> rows = Catalog.rows().stream()
                .filter(row -> rowIds.matcher(row.id()).matches()
                        && (!quick || row.id().matches(Catalog.QUICK)))
                .filter(row -> contendersOf(row).anyMatch(this::isSelected))
                .toList();
        if (rows.isEmpty()) {
            throw new IllegalArgumentException(
                    "No row matches '" + rowIds + "' and the other options. --list shows the ids.");
        }
        return rows;
    }

    private static Stream<String> contendersOf(Row row) {
        return Stream.concat(
                        Stream.of(Row.POOLED), row.peers().keySet().stream().map(Peer::contender))
                .distinct();
    }

    private boolean isSelected(String contender) {
        return contenders.isEmpty() || contenders.contains(contender);
    }

    private Results measure(List<Row> rows) throws IOException {
        Effort preset = longRun ? Effort.LONG : Effort.SHORT;
        Effort effort = new Effort(
                requireNonNullElse(forks, preset.forks()),
                requireNonNullElse(warmups, preset.warmups()),
                requireNonNullElse(iterations, preset.iterations()),
                requireNonNullElse(millis, preset.millis()));
        Harness harness = new Harness(effort, profilers, jvmArguments, verbose);
        Results results = Results.empty();
        results.runs().add(describe(effort));
        for (Row row : rows) {
            results.rows().add(row.id());
            System.out.printf("[%d/%d] %s: %s%n", results.rows().size(), rows.size(), row.id(), row.title());
            if (isSelected(Row.POOLED)) {
                measure(harness, "Pooled", row.ours(), results);
            }
            row.peers().forEach((peer, job) -> {
                if (isSelected(peer.contender())) {
                    measure(harness, peer.label(), job, results);
                }
            });
            // After every row, so that a run that is stopped can still be rendered.
            results.write(directory.resolve("results.json"));
        }
        return results;
    }

    private void measure(Harness harness, String label, Job job, Results results) {
        Optional<Need> unmet =
                job.needs().stream().filter(need -> !need.isMet()).findFirst();
        if (unmet.isPresent()) {
            results.missing().put(job.key(), "skipped, " + unmet.get().reason());
        } else if (results.of(job).isEmpty()) {
            Job capacity = job.capacity();
            if (capacity != null) {
                measure(harness, "capacity", capacity, results);
            }
            try {
                results.measured()
                        .put(
                                job.key(),
                                harness.run(results.of(capacity).map(job::at).orElse(job)));
            } catch (RunnerException e) {
                e.printStackTrace(System.err);
                results.missing().put(job.key(), "failed");
                failed = true;
            }
        }
        System.out.printf("    %-15s %s%n", label, Numbers.printable(Numbers.describe(job, results)));
    }

    private String describe(Effort effort) {
        return "%s %s, %s %s, %d cores; %s%s"
                .formatted(
                        System.getProperty("java.vm.name"),
                        Runtime.version(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        Runtime.getRuntime().availableProcessors(),
                        effort.describe(),
                        Stream.concat(jvmArguments.stream(), profilers.stream().map(name -> "profiler " + name))
                                .map(extra -> "; " + extra)
                                .collect(Collectors.joining()));
    }
}
