package dev.pooled.engine.hook;

import dev.pooled.ItemFactory;
import dev.pooled.engine.core.FactoryCall;
import dev.pooled.engine.core.Outcome;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.exec.Workers;

/** The one call of {@code destroy} for an item. */
final class Destruction<T> extends WorkerJob<T> {
    private boolean called;

    Destruction(FactoryCall<T> call, Workers.TaskQueue queue, Tools<T> tools) {
        super(call, queue, tools);
    }

    @Override
    Outcome work() {
        Outcome ended = new Outcome.Ended();
        if (!called) {
            ItemFactory<T> factory = tools.hooks().factory();
            begin(Step.DESTROY, tools.time().now());
            called = true;
            try {
                factory.destroy(call.place.item);
            } catch (Throwable failure) {
                forbidInterrupt();
                tools.events().warn("destroy failed", failure);
            }
        }
        forbidInterrupt();
        tools.events().itemDestroyed(call.reason);
        return ended;
    }
}
