package dev.pooled.engine.hook;

import dev.pooled.engine.core.FactoryCall;
import dev.pooled.engine.core.Outcome;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.exec.Workers;
import dev.pooled.internal.NotReadyException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The ready check of an item: {@code isReady} and, if need be, {@code prepare}. */
sealed class Check<T> extends WorkerJob<T> permits Creation {
    private long began = Time.NEVER;
    private boolean needsPrepare;

    Check(FactoryCall<T> call, Workers.TaskQueue queue, Tools<T> tools) {
        super(call, queue, tools);
    }

    @Override
    @Nullable
    Outcome work() {
        if (began == Time.NEVER && !begin()) {
            return new Outcome.Ended();
        }
        Hooks<T> hooks = tools.hooks();
        if (!needsPrepare) {
            if (!call(hooks.isReady)) {
                return null;
            }
            needsPrepare = failure == null && !Boolean.TRUE.equals(value);
        }
        if (needsPrepare) {
            // An interrupt may have been swallowed by isReady, and prepare would then run with no bound at all.
            if (!hasCalled(hooks.prepare) && !tools.group().beginPreparing(call)) {
                return new Outcome.Ended();
            }
            if (!call(hooks.prepare)) {
                return null;
            }
        }
        return failure == null ? passed() : failed(failure);
    }

    private boolean begin() {
        long now = tools.time().now();
        CompletionStage<?> begun = call.place.checkBegun;
        // A stage that is running must end before the item is destroyed, whether or not that is still wanted.
        if (!begin(Step.CHECK, now) && begun == null) {
            return false;
        }
        if (begun != null) {
            adopt(tools.hooks().isReady, begun);
            call.place.checkBegun = null;
        }
        needsPrepare = call.place.foundNotReady;
        call.place.foundNotReady = false;
        began = now;
        return true;
    }

    private Outcome passed() {
        long ended = tools.time().now();
        tools.checkSpeed().record(ended - began);
        if (needsPrepare && tools.group().endStep(call)) {
            tools.events().itemPrepared(ended - began);
        }
        return new Outcome.Ready(ended);
    }

    private Outcome failed(Throwable cause) {
        if (!tools.group().endStep(call)) {
            return new Outcome.Ended();
        }
        boolean isNew = call.purpose == Step.CREATE;
        if (!(cause instanceof NotReadyException)) {
            tools.events().preparationFailed(cause, isNew);
        } else if (!isNew) {
            tools.events().checkFailed(cause);
        }
        return new Outcome.Failed(cause, Step.CHECK, false);
    }
}
