package dev.pooled.bench.workload;

import dev.pooled.bench.contender.Contender;
import dev.pooled.bench.contender.Lender;
import dev.pooled.bench.contender.Shape;
import dev.pooled.bench.item.Widget;
import dev.pooled.bench.item.WidgetFactory;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A workload on one contender's pool of widgets. */
@State(Scope.Benchmark)
public abstract class WidgetWorkload {
    @Param("POOLED")
    public Contender contender;

    @Param("8")
    public int size;

    Lender<Widget, Object> lender;

    @Setup
    public void open() throws Exception {
        lender = contender.open(new WidgetFactory(), shape());
        begin();
    }

    @TearDown
    public void close() throws Exception {
        end();
        lender.close();
    }

    Shape shape() {
        return Shape.of(size);
    }

    /** Runs once the pool is full. */
    void begin() throws Exception {}

    /** Gives back whatever the workload still holds. */
    void end() throws Exception {}
}
