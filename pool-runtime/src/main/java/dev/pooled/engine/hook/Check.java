package dev.pooled.engine.hook;

import dev.pooled.PreparationStrategy;
import dev.pooled.engine.core.FactoryCall;
import dev.pooled.engine.core.Outcome;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.exec.Workers;
import dev.pooled.internal.NotReadyException;
import org.jspecify.annotations.Nullable;

/** The ready check of an item: {@code isReady} and, if need be, {@code prepare}. */
sealed class Check<T> extends WorkerJob<T> permits Creation {
    private boolean ran;
    private boolean prepared;
    private @Nullable Throwable failure;

    Check(FactoryCall<T> call, Workers.TaskQueue queue, Tools<T> tools) {
        super(call, queue, tools);
    }

    @Override
    Outcome work() {
        long began = tools.time().now();
        if (!ran && !(begin(Step.CHECK, began) && makeReady(call.place))) {
            return new Outcome.Ended();
        }
        forbidInterrupt();
        if (failure != null) {
            if (tools.group().endStep(call) && !(failure instanceof NotReadyException)) {
                tools.events().preparationFailed(failure);
            }
            return new Outcome.Failed(failure, Step.CHECK);
        }
        long ended = tools.time().now();
        tools.checkSpeed().record(ended - began);
        if (prepared && tools.group().endStep(call)) {
            tools.events().itemPrepared(ended - began);
        }
        return new Outcome.Ready(ended);
    }

    /** Returns false if the item stopped being wanted half way. */
    private boolean makeReady(Place<T> place) {
        PreparationStrategy<T> strategy = tools.hooks().strategy();
        boolean foundNotReady = place.foundNotReady;
        place.foundNotReady = false;
        try {
            if (foundNotReady || !strategy.isReady(place.item)) {
                // An interrupt may have been swallowed by isReady, and prepare would then run with no bound at all.
                if (!tools.group().isWanted(call)) {
                    return false;
                }
                strategy.prepare(place.item);
                prepared = true;
            }
        } catch (Throwable thrown) {
            failure = thrown;
        }
        ran = true;
        return true;
    }
}
