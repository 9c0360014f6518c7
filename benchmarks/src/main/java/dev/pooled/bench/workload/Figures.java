package dev.pooled.bench.workload;

import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** What a workload that does its own measuring reports for one iteration, in place of JMH's score. */
@State(Scope.Thread)
@AuxCounters(AuxCounters.Type.EVENTS)
public class Figures {
    /** Nanoseconds per operation, or bytes in the memory workloads. */
    public double figure;

    public double longestWaitNanos;

    /** Zero where the items are all made before timing starts. */
    public double creationsPerLease;
}
