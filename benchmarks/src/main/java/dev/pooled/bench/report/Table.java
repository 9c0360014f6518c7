package dev.pooled.bench.report;

import dev.pooled.bench.plan.Results;
import dev.pooled.bench.plan.Row;
import dev.pooled.bench.plan.Section;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The results as Markdown: a table for each section. */
public final class Table {
    private Table() {}

    public static String markdown(Results results) {
        StringBuilder text = new StringBuilder();
        results.runs().stream()
                .distinct()
                .forEach(run -> text.append("Measured on ").append(run).append(".\n\n"));
        for (Section section : Section.values()) {
            List<Row> rows = results.rowsOf(section);
            if (!rows.isEmpty()) {
                text.append("### ").append(section.title()).append("\n\n");
                text.append("| Workload | Pooled | Beside it | Ratio and goal |\n|---|---|---|---|\n");
                rows.forEach(row -> text.append(line(row, results)));
                text.append('\n');
            }
        }
        return text.append(Summary.tally(results)).append('\n').toString();
    }

    private static String line(Row row, Results results) {
        return "| %s<br>`%s` | %s | %s | %s |\n"
                .formatted(
                        row.title(),
                        row.id(),
                        Numbers.describe(row.ours(), results),
                        lines(row.peers().entrySet().stream()
                                .map(peer ->
                                        peer.getKey().label() + ": " + Numbers.describe(peer.getValue(), results))),
                        lines(Verdict.of(row, results).stream().map(Table::verdict)));
    }

    // One cell for all three, because lines in separate cells fall out of step when one of them wraps.
    private static String verdict(Verdict verdict) {
        if (verdict.goal().isEmpty()) {
            return verdict.ratio();
        }
        String ratio = verdict.ratio().isEmpty() ? "" : verdict.ratio() + " ";
        return ratio + "(goal: " + verdict.goal() + ") **" + verdict.result() + "**";
    }

    private static String lines(Stream<String> lines) {
        return lines.collect(Collectors.joining("<br>"));
    }
}
