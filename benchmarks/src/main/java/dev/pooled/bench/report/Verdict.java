package dev.pooled.bench.report;

import dev.pooled.bench.plan.Goal;
import dev.pooled.bench.plan.Goal.Kind;
import dev.pooled.bench.plan.Job.Style;
import dev.pooled.bench.plan.Measurement;
import dev.pooled.bench.plan.Peer;
import dev.pooled.bench.plan.Results;
import dev.pooled.bench.plan.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A goal held against the measurements.
 *
 * @param ratio what was measured, in the goal's terms
 * @param goal the bound in words; empty for a ratio that is only reported
 * @param result met, missed or not measured; empty for a ratio that is only reported
 */
record Verdict(String ratio, String goal, String result) {
    static final String MET = "met";
    static final String MISSED = "missed";
    static final String NOT_MEASURED = "not measured";

    /** A verdict for each goal, and the ratio to the best pool where no goal gives it. */
    static List<Verdict> of(Row row, Results results) {
        List<Verdict> verdicts = new ArrayList<>();
        row.goals().forEach(goal -> verdicts.add(of(goal, row, results)));
        List<Goal> overall = row.ours().style() == Style.CROWD
                ? List.of(Goal.speed(1), Goal.shorterWait(1))
                : List.of(Goal.speed(1));
        for (Goal comparison : overall) {
            boolean covered = row.goals().stream()
                    .anyMatch(goal -> goal.rivals().isEmpty()
                            && !isAbsolute(goal)
                            && goal.kind() != Kind.CREATIONS
                            && (goal.kind() == Kind.WAIT) == (comparison.kind() == Kind.WAIT));
            String ratio = of(comparison, row, results).ratio;
            if (!covered && !ratio.isEmpty() && verdicts.stream().noneMatch(verdict -> verdict.ratio.equals(ratio))) {
                verdicts.add(new Verdict(ratio, "", ""));
            }
        }
        return verdicts;
    }

    static Verdict of(Goal goal, Row row, Results results) {
        Optional<Measurement> measured = results.of(row.ours());
        if (measured.isEmpty()) {
            return new Verdict("", wording(goal), NOT_MEASURED);
        }
        double ours = figure(goal.kind(), measured.get());
        if (isAbsolute(goal)) {
            return new Verdict(
                    Numbers.bytes(ours) + (goal.kind() == Kind.HEAP ? " kept" : " allocated"),
                    wording(goal),
                    ours < goal.bound() ? MET : MISSED);
        }
        List<Peer> rivals = goal.rivals().isEmpty() ? row.pools() : goal.rivals();
        Map<Peer, Double> figures = new LinkedHashMap<>();
        rivals.forEach(peer ->
                results.of(row.peers().get(peer)).ifPresent(theirs -> figures.put(peer, figure(goal.kind(), theirs))));
        if (figures.isEmpty()) {
            return new Verdict("", wording(goal), NOT_MEASURED);
        }
        Map.Entry<Peer, Double> best = Collections.min(figures.entrySet(), Map.Entry.comparingByValue());
        // A rival that did not run could only be better still: a miss stands, but a pass does not.
        String pass = figures.size() == rivals.size() ? MET : "met against those measured";
        return new Verdict(
                ratio(goal.kind(), row, ours, best.getValue(), best.getKey().label()),
                wording(goal),
                isMet(goal, ours, best.getValue()) ? pass : MISSED);
    }

    private static boolean isAbsolute(Goal goal) {
        return goal.kind() == Kind.ALLOCATION || goal.kind() == Kind.HEAP;
    }

    private static double figure(Kind kind, Measurement measured) {
        return switch (kind) {
            case SPEED, TIME, EXTRA_TIME, HEAP -> measured.mean();
            case CREATIONS -> Objects.requireNonNullElse(measured.creationsPerLease(), 0.0);
            case WAIT -> Objects.requireNonNull(measured.longestWaitNanos());
            case ALLOCATION -> Objects.requireNonNull(measured.allocatedBytes());
        };
    }

    private static boolean isMet(Goal goal, double ours, double theirs) {
        return switch (goal.kind()) {
            case SPEED -> theirs / ours >= goal.bound();
            case TIME, CREATIONS -> ours / theirs <= goal.bound();
            case EXTRA_TIME -> ours - theirs <= goal.bound();
            case WAIT -> theirs / ours > goal.bound();
            case ALLOCATION, HEAP -> ours < goal.bound();
        };
    }

    private static String ratio(Kind kind, Row row, double ours, double theirs, String rival) {
        if (row.ours().style() == Style.HEAP) {
            return Numbers.factor(ours / theirs) + " the memory of " + rival;
        }
        return switch (kind) {
            case SPEED -> Numbers.factor(theirs / ours) + " the speed of " + rival;
            case CREATIONS -> Numbers.factor(ours / theirs) + " the creations of " + rival;
            case TIME, ALLOCATION, HEAP -> Numbers.factor(ours / theirs) + " the time of " + rival;
            case EXTRA_TIME -> String.format(Locale.ROOT, "%+.2f ns over %s", ours - theirs, rival);
            case WAIT -> rival + " waits " + Numbers.factor(theirs / ours) + " as long";
        };
    }

    private static String wording(Goal goal) {
        String bound = Numbers.exact(goal.bound());
        return switch (goal.kind()) {
            case SPEED -> "at least " + bound + "x";
            case TIME, CREATIONS -> "at most " + bound + "x";
            case EXTRA_TIME -> "at most " + bound + " ns";
            case WAIT -> "over " + bound + "x";
            case ALLOCATION -> "no allocation";
            case HEAP -> "under " + bound + " B";
        };
    }
}
