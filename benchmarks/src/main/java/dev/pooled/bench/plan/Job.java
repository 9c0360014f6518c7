package dev.pooled.bench.plan;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One benchmark with one set of parameters, run in JVMs of its own. Rows that name equal jobs share a measurement.
 *
 * @param benchmark the class and method, such as {@code Cycle.cycle}
 * @param style how it is measured
 * @param params its JMH parameters
 * @param threads the JMH threads that call it
 * @param operations the operations in one call
 * @param stretch multiplies the length of an iteration, for work that warms up slowly or must show starvation
 * @param needs what it cannot run without
 * @param capacity the job whose figure this one gets as its {@code capacityNanos}, so that all contenders face one load
 */
public record Job(
        String benchmark,
        Style style,
        Map<String, String> params,
        int threads,
        int operations,
        int stretch,
        List<Need> needs,
        @Nullable Job capacity) {
    /** How a job is measured. */
    public enum Style {
        /** JMH times the calls. */
        CALLS,
        /** Each iteration watches running threads, and reports time per lease and the longest wait. */
        CROWD,
        /** Each iteration does one slow thing and reports its time. */
        ONCE,
        /** Each iteration reports bytes of heap. */
        HEAP
    }

    static Job of(String benchmark) {
        return of(benchmark, Style.CALLS);
    }

    static Job of(String benchmark, Style style) {
        return new Job(benchmark, style, Map.of(), 1, 1, 1, List.of(), null);
    }

    Job with(String param, Object value) {
        Map<String, String> more = new TreeMap<>(params);
        more.put(param, value.toString());
        return new Job(benchmark, style, more, threads, operations, stretch, needs, capacity);
    }

    Job threads(int count) {
        return new Job(benchmark, style, params, count, operations, stretch, needs, capacity);
    }

    Job operations(int count) {
        return new Job(benchmark, style, params, threads, count, stretch, needs, capacity);
    }

    Job stretch(int factor) {
        return new Job(benchmark, style, params, threads, operations, factor, needs, capacity);
    }

    Job needing(Need need) {
        return new Job(
                benchmark,
                style,
                params,
                threads,
                operations,
                stretch,
                Stream.concat(needs.stream(), Stream.of(need)).toList(),
                capacity);
    }

    Job loadedLike(Job limit) {
        return new Job(benchmark, style, params, threads, operations, stretch, needs, limit);
    }

    /** This job as it runs, once its {@link #capacity} is measured. */
    public Job at(Measurement measured) {
        return with("capacityNanos", measured.mean());
    }

    /** Names the job in saved results. */
    public String key() {
        return benchmark + params + "x" + threads;
    }
}
