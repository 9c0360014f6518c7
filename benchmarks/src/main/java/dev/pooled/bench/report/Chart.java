package dev.pooled.bench.report;

import dev.pooled.bench.plan.Measurement;
import dev.pooled.bench.plan.Peer;
import dev.pooled.bench.plan.Results;
import dev.pooled.bench.plan.Row;
import dev.pooled.bench.plan.Section;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The main workloads as an SVG: a mark for each pool at its figure over Pooled's, on a logarithmic axis. It brings its
 * own background, so it reads the same on light and dark pages, and marks differ in shape as well as colour.
 */
public final class Chart {
    private static final int WIDTH = 860;
    private static final int MARGIN = 20;
    private static final int FIGURE_RIGHT = 385;
    private static final int PLOT_LEFT = 415;
    private static final int PLOT_RIGHT = WIDTH - 2 * MARGIN;
    private static final int ROW_HEIGHT = 24;
    private static final String INK = "#1f2328";
    private static final String MUTED = "#59636e";

    private final StringBuilder body = new StringBuilder();
    private final Results results;
    private int y = MARGIN;

    private Chart(Results results) {
        this.results = results;
    }

    public static String svg(Results results) {
        Chart chart = new Chart(results);
        chart.legend();
        chart.panel("Time per operation", "faster", "slower", measured -> Optional.of(measured.mean()));
        chart.panel("Longest wait", "shorter", "longer", measured -> Optional.ofNullable(measured.longestWaitNanos()));
        int height = chart.y + MARGIN / 2;
        return String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" role="img" \
                font-family="Helvetica, Arial, sans-serif" font-size="14">
                <title>Time and longest wait of other pools, relative to Pooled</title>
                <rect x="0.5" y="0.5" width="%3$d" height="%4$d" rx="8" fill="#ffffff" stroke="#d1d9e0"/>
                %5$s</svg>
                """, WIDTH, height, WIDTH - 1, height - 1, chart.body);
    }

    private void legend() {
        y += 10;
        double x = MARGIN + 6;
        for (Peer peer : Peer.values()) {
            if (results.rowsOf(Section.WORKLOADS).stream()
                    .anyMatch(row -> row.pools().contains(peer))) {
                if (x + 7.5 * peer.label().length() > PLOT_RIGHT) {
                    x = MARGIN + 6;
                    y += ROW_HEIGHT;
                }
                mark(peer, x, y);
                text(x + 12, y, "start", INK, peer.label());
                x += 44 + 7.5 * peer.label().length();
            }
        }
        y += ROW_HEIGHT / 2;
    }

    private void panel(String title, String better, String worse, Function<Measurement, Optional<Double>> metric) {
        List<Line> lines = results.rowsOf(Section.WORKLOADS).stream()
                .flatMap(row -> results.of(row.ours()).flatMap(metric).map(ours -> line(row, ours, metric)).stream())
                .filter(line -> !line.ratios.isEmpty())
                .toList();
        if (lines.isEmpty()) {
            return;
        }
        List<Double> ratios =
                lines.stream().flatMap(line -> line.ratios.values().stream()).toList();
        Axis axis = new Axis((int) Math.min(-1, Math.floor(Math.log10(Collections.min(ratios)))), (int)
                Math.max(1, Math.ceil(Math.log10(Collections.max(ratios)))));
        y += 32;
        add("<g font-weight=\"bold\">");
        text(MARGIN, y, "start", INK, title);
        text(FIGURE_RIGHT, y, "end", INK, "Pooled");
        add("</g>");
        text(axis.x(1) - 8, y, "end", MUTED, "← " + better);
        text(axis.x(1) + 8, y, "start", MUTED, worse + " than Pooled →");
        y += ROW_HEIGHT / 2 + 2;
        int top = y;
        y += lines.size() * ROW_HEIGHT;
        for (int i = 0; i < lines.size(); i += 2) {
            add(
                    "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#f3f5f8\"/>",
                    MARGIN / 2, top + i * ROW_HEIGHT, WIDTH - MARGIN, ROW_HEIGHT);
        }
        for (int power = axis.lowest; power <= axis.highest; power++) {
            double x = axis.x(Math.pow(10, power));
            add(
                    "<path d=\"M%.1f %dV%d\" stroke=\"%s\" stroke-width=\"%d\"/>",
                    x, top, y, power == 0 ? INK : "#d1d9e0", power == 0 ? 2 : 1);
            text(
                    x,
                    y + 14,
                    "middle",
                    MUTED,
                    BigDecimal.ONE.scaleByPowerOfTen(power).toPlainString() + "x");
        }
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get(i);
            int middle = top + i * ROW_HEIGHT + ROW_HEIGHT / 2;
            text(MARGIN, middle, "start", INK, line.title);
            text(FIGURE_RIGHT, middle, "end", INK, Numbers.time(line.ours));
            line.ratios.forEach((peer, ratio) -> mark(peer, axis.x(ratio), middle));
        }
        y += ROW_HEIGHT;
    }

    private Line line(Row row, double ours, Function<Measurement, Optional<Double>> metric) {
        Map<Peer, Double> ratios = new LinkedHashMap<>();
        row.pools()
                .forEach(peer -> results.of(row.peers().get(peer))
                        .flatMap(metric)
                        .ifPresent(theirs -> ratios.put(peer, theirs / ours)));
        return new Line(row.title(), ours, ratios);
    }

    private void mark(Peer peer, double x, int middle) {
        String shape = switch (peer) {
            case STORMPOT -> "circle r=\"5.5\" fill=\"#0072b2\"";
            case STORMPOT_TUNED -> "circle r=\"7\" fill=\"none\" stroke=\"#0072b2\" stroke-width=\"2\"";
            case AGROAL -> "path d=\"M-5 -5h10v10h-10z\" fill=\"none\" stroke=\"#e69f00\" stroke-width=\"2\"";
            case HIKARI -> "path d=\"M-5 -5h10v10h-10z\" fill=\"#e69f00\"";
            case COMMONS -> "path d=\"M0 -7l7 12h-14z\" fill=\"#c43e00\"";
            case COMMONS_LEAN -> "path d=\"M0 -7l7 12h-14z\" fill=\"none\" stroke=\"#c43e00\" stroke-width=\"2\"";
            case COMMONS_FAIR -> "path d=\"M-6 -6l12 12m0 -12l-12 12\" stroke=\"#c43e00\" stroke-width=\"2.5\"";
            case VIBUR -> "path d=\"M0 -7l6 7l-6 7l-6 -7z\" fill=\"#009e73\"";
            case HTTPCORE -> "path d=\"M0 -7l6 7l-6 7l-6 -7z\" fill=\"none\" stroke=\"#009e73\" stroke-width=\"2\"";
            case REACTOR -> "path d=\"M0 7l7 -12h-14z\" fill=\"#a3499b\"";
            case FLOOR, NO_POOL, SMALL_POOL, LEASE, UNSET, ITEM ->
                throw new IllegalArgumentException(peer + " is not a pool");
        };
        add("<%s opacity=\"0.85\" transform=\"translate(%.1f %d)\"/>", shape, x, middle);
    }

    private void text(double x, int middle, String anchor, String colour, String words) {
        String escaped = words.replace("&", "&amp;").replace("<", "&lt;");
        add(
                "<text x=\"%.1f\" y=\"%d\" text-anchor=\"%s\" fill=\"%s\">%s</text>",
                x, middle + 5, anchor, colour, escaped);
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    private void add(String element, Object... values) {
        body.append(String.format(Locale.ROOT, element, values)).append('\n');
    }

    private record Line(String title, double ours, Map<Peer, Double> ratios) {}

    /** Runs from one power of ten to another. */
    private record Axis(int lowest, int highest) {
        double x(double ratio) {
            return PLOT_LEFT + (PLOT_RIGHT - PLOT_LEFT) * (Math.log10(ratio) - lowest) / (highest - lowest);
        }
    }
}
