package dev.pooled.bench.plan;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that was measured, by {@link Job#key}. Ratios and verdicts are never saved; the report works them out.
 *
 * @param runs a line for each run that contributed: the machine, the JVM and the effort
 * @param rows the ids of the rows that were asked for
 * @param measured the jobs that ran
 * @param missing why the others did not
 */
public record Results(
        List<String> runs, List<String> rows, Map<String, Measurement> measured, Map<String, String> missing) {
    private static final Gson JSON =
            new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

    public static Results empty() {
        return new Results(new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>(), new LinkedHashMap<>());
    }

    /** Reads saved results. Where several files have a job, the last one counts. */
    public static Results read(List<Path> files) throws IOException {
        Results all = empty();
        for (Path file : files) {
            try {
                Results one = JSON.fromJson(Files.readString(file), Results.class);
                if (one == null
                        || Stream.of(one.runs, one.rows, one.measured, one.missing)
                                .anyMatch(Objects::isNull)) {
                    throw new JsonParseException("a part is missing");
                }
                all.runs.addAll(one.runs);
                all.rows.addAll(one.rows);
                all.measured.keySet().removeAll(one.missing.keySet());
                all.measured.putAll(one.measured);
                all.missing.putAll(one.missing);
            } catch (JsonParseException e) {
                throw new IOException(file + " does not hold results of this suite: " + e.getMessage(), e);
            }
        }
        return all;
    }

    public void write(Path file) throws IOException {
        Files.writeString(file, JSON.toJson(this) + "\n");
    }

    public Optional<Measurement> of(@Nullable Job job) {
        return Optional.ofNullable(job).map(Job::key).map(measured::get);
    }

    public String whyMissing(Job job) {
        return missing.getOrDefault(job.key(), "not run");
    }

    /** The rows of a section that were asked for. */
    public List<Row> rowsOf(Section section) {
        return Catalog.rows(section).stream()
                .filter(row -> rows.contains(row.id()))
                .toList();
    }
}
