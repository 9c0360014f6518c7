package dev.pooled.bench.report;

import dev.pooled.bench.plan.Job;
import dev.pooled.bench.plan.Job.Style;
import dev.pooled.bench.plan.Measurement;
import dev.pooled.bench.plan.Results;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** Figures as people read them. */
public final class Numbers {
    private static final List<String> TIME_UNITS = List.of("ns", "µs", "ms", "s");

    private Numbers() {}

    /** All that was measured of a job, or why nothing was. */
    public static String describe(Job job, Results results) {
        return results.of(job).map(measured -> describe(job.style(), measured)).orElse(results.whyMissing(job));
    }

    private static String describe(Style style, Measurement measured) {
        double mean = measured.mean();
        int step = style == Style.HEAP ? 0 : step(mean);
        double scale = Math.pow(1000, step);
        StringBuilder text = new StringBuilder(digits(mean / scale, 3));
        if (!Double.isNaN(measured.error())) {
            int decimals = Math.max(0, rounded(mean / scale, 3).scale());
            text.append(String.format(Locale.ROOT, " ± %,." + decimals + "f", measured.error() / scale));
        }
        text.append(' ').append(style == Style.HEAP ? "B" : TIME_UNITS.get(step));
        if (measured.allocatedBytes() != null) {
            text.append(", ").append(bytes(measured.allocatedBytes()));
        }
        if (measured.longestWaitNanos() != null) {
            text.append(", wait ").append(time(measured.longestWaitNanos()));
        }
        if (measured.creationsPerLease() != null) {
            text.append(", ").append(digits(measured.creationsPerLease(), 3)).append(" creations per lease");
        }
        return text.toString();
    }

    /** For a console, which may not know Unicode. */
    public static String printable(String text) {
        return text.replace("±", "+-").replace('µ', 'u');
    }

    static String time(double nanos) {
        int step = step(nanos);
        return digits(nanos / Math.pow(1000, step), 3) + " " + TIME_UNITS.get(step);
    }

    static String bytes(double count) {
        return String.format(Locale.ROOT, "%,d B", Math.round(count));
    }

    static String factor(double ratio) {
        return digits(ratio, 3) + "x";
    }

    /** A goal's bound, as it was written. */
    static String exact(double bound) {
        return BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    }

    private static int step(double nanos) {
        return (int) Math.max(0, Math.min(TIME_UNITS.size() - 1, Math.floor(Math.log10(nanos) / 3)));
    }

    private static String digits(double value, int significant) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        BigDecimal rounded = rounded(value, significant);
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }

    private static BigDecimal rounded(double value, int significant) {
        BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(significant));
        return rounded.setScale(rounded.scale() + significant - rounded.precision());
    }
}
