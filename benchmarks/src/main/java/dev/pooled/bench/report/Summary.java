package dev.pooled.bench.report;

import dev.pooled.bench.plan.Results;
import dev.pooled.bench.plan.Row;
import dev.pooled.bench.plan.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The ratios as plain text, for a console. */
public final class Summary {
    private static final String COLUMNS = "%-26s %-34s %-38s %-15s %s";

    private Summary() {}

    public static String text(Results results) {
        List<String> lines = new ArrayList<>(List.of(COLUMNS.formatted("Row", "Pooled", "Ratio", "Goal", "Result")));
        rows(results).forEach(row -> {
            List<Verdict> verdicts = Verdict.of(row, results);
            String id = row.id();
            String ours = Numbers.printable(Numbers.describe(row.ours(), results));
            for (Verdict verdict : verdicts.isEmpty() ? List.of(new Verdict("", "", "")) : verdicts) {
                lines.add(COLUMNS.formatted(id, ours, verdict.ratio(), verdict.goal(), verdict.result())
                        .stripTrailing());
                id = "";
                ours = "";
            }
        });
        lines.add("");
        lines.add(tally(results));
        return String.join(System.lineSeparator(), lines);
    }

    static String tally(Results results) {
        Map<String, Long> counts = rows(results)
                .flatMap(row -> Verdict.of(row, results).stream())
                .filter(verdict -> !verdict.goal().isEmpty())
                .collect(Collectors.groupingBy(Verdict::result, TreeMap::new, Collectors.counting()));
        return counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .reduce((first, second) -> first + ", " + second)
                .map(tally -> "Goals: " + tally + ".")
                .orElse("These rows have no goals.");
    }

    private static Stream<Row> rows(Results results) {
        return Stream.of(Section.values()).flatMap(section -> results.rowsOf(section).stream());
    }
}
