package dev.pooled.engine.hook;

import dev.pooled.engine.core.FactoryCall;
import dev.pooled.engine.core.Outcome;
import dev.pooled.engine.core.Partition;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.exec.Workers;
import org.jspecify.annotations.Nullable;

/** An item's {@code resetAsync}. A blocking {@code reset} runs on whoever releases. */
final class Reset<T> extends WorkerJob<T> {
    Reset(FactoryCall<T> call, Workers.TaskQueue queue, Partition<T> partition, Tools<T> tools) {
        super(call, queue, partition, tools);
    }

    @Override
    @Nullable
    Outcome work() {
        Hook<T> reset = tools.hooks().reset;
        if (!hasCalled(reset) && !begin(Step.RESET, partition.pool.time.now())) {
            return new Outcome.Ended();
        }
        if (!call(reset)) {
            return null;
        }
        if (failure == null) {
            return new Outcome.Ready(partition.pool.time.now());
        }
        if (!partition.endStep(call)) {
            return new Outcome.Ended();
        }
        partition.events.resetFailed(failure);
        return call.resetsNewItem ? new Outcome.Failed(failure, Step.RESET, false) : new Outcome.Ended();
    }
}
