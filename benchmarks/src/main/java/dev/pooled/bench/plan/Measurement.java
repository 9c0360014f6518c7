package dev.pooled.bench.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.util.ListStatistics;

/**
 * What one job gave.
 *
 * @param samples one for each measured iteration: nanoseconds of wall time per operation, or bytes of heap
 * @param allocatedBytes bytes allocated per operation, where JMH times the calls
 * @param longestWaitNanos the longest wait of any thread, in a crowd
 * @param creationsPerLease the items made for each lease, in a crowd that makes any
 */
public record Measurement(
        List<Double> samples,
        @Nullable Double allocatedBytes,
        @Nullable Double longestWaitNanos,
        @Nullable Double creationsPerLease) {
    public double mean() {
        return statistics().getMean();
    }

    /** Half the 95% confidence interval, or NaN with fewer than three samples. */
    public double error() {
        return statistics().getMeanErrorAt(0.95);
    }

    private ListStatistics statistics() {
        return new ListStatistics(
                samples.stream().mapToDouble(Double::doubleValue).toArray());
    }
}
