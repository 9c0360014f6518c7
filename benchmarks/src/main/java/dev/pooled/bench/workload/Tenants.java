package dev.pooled.bench.workload;

import dev.pooled.bench.contender.KeyedContender;
import dev.pooled.bench.contender.Shape;
import dev.pooled.bench.item.TenantWidgetFactory;
import dev.pooled.bench.item.Widget;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/** A {@link Crowd} that serves far more tenants than there are places, so that most leases need another's place. */
@State(Scope.Benchmark)
public class Tenants {
    private static final int TENANTS = 2_000;
    private static final int PLACES = 50;
    private static final int PLACES_PER_TENANT = 3;
    private static final int CREATION_MILLIS = 5;
    private static final int HOLD_NANOS = 1_000_000;

    @Param("POOLED")
    public KeyedContender contender;

    @Param("16")
    public int callers;

    @Param("200")
    public int millis;

    private final TenantWidgetFactory factory = new TenantWidgetFactory(CREATION_MILLIS);
    private SkewedTenants tenants;
    private Crowd<Widget> crowd;

    @Setup
    public void open() throws Exception {
        tenants = new SkewedTenants(contender.open(factory, PLACES, PLACES_PER_TENANT), TENANTS);
        crowd = new Crowd<>(tenants, widget -> Contention.park(HOLD_NANOS));
        crowd.start(Shape.of(0), callers);
    }

    @Setup(Level.Iteration)
    public void beginIteration(IterationParams iteration) {
        if (iteration.getType() == IterationType.MEASUREMENT) {
            crowd.countWaits();
        }
    }

    @TearDown
    public void close() throws InterruptedException {
        crowd.stop();
        tenants.close();
    }

    @Benchmark
    public void observe(Figures figures) throws InterruptedException {
        long created = factory.created();
        long leases = tenants.leases();
        crowd.observe(millis, figures);
        figures.creationsPerLease = (double) (factory.created() - created) / (double) (tenants.leases() - leases);
    }
}
