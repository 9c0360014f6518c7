package dev.pooled.engine.hook;

import dev.pooled.engine.core.FactoryCall;
import dev.pooled.engine.core.Outcome;
import dev.pooled.engine.core.Partition;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.exec.Workers;
import org.jspecify.annotations.Nullable;

/** The one call of {@code destroy} for an item. */
final class Destruction<T> extends WorkerJob<T> {
    Destruction(FactoryCall<T> call, Workers.TaskQueue queue, Partition<T> partition, Tools<T> tools) {
        super(call, queue, partition, tools);
    }

    @Override
    @Nullable
    Outcome work() {
        Hook<T> destroy = tools.hooks().destroy;
        T item = call.place.item;
        if (!hasCalled(destroy)) {

            tools.aborts().beforeDestroy(item);
            begin(Step.DESTROY, partition.pool.time.now());
        }
        if (!call(destroy)) {
            return null;
        }
        Outcome ended = new Outcome.Ended();
        partition.endStep(call);
        tools.aborts().afterDestroy(item);
        if (failure != null) {
            partition.events.warn("destroy failed", failure);
        }
        partition.events.itemDestroyed(call.reason);
        return ended;
    }
}
