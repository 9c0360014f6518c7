package dev.pooled.support;

import dev.pooled.engine.SlotLease;
import dev.pooled.internal.Stages;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A call whose work goes on after it has returned. It holds the item until it ends. */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public final class RunningCall implements StageHolder {
    private final RunningStages stages;
    private final SlotLease<?> lease;
    private final AtomicBoolean ended = new AtomicBoolean();

    RunningCall(RunningStages stages, SlotLease<?> lease) {
        this.stages = stages;
        this.lease = lease;
    }

    /** Counts the failure, if any, and lets go of the item. {@code then} runs after the release that this may cause. */
    @Override
    public void end(@Nullable Throwable failure, Runnable then) {
        if (ended.getAndSet(true)) {
            then.run();
            return;
        }
        if (failure instanceof CancellationException) {
            // The item's own stage has been cancelled, which tells nothing of its work.
            abandon();
        } else if (failure != null) {
            ClientLease.failed(lease, failure);
        }
        stages.drop(then);
    }

    /** Retires the item whatever its factory says, because work that was told to stop may run on. */
    @Override
    public void abandon() {
        lease.retire();
    }

    /** Calls back with the stage's value, or its failure as it was thrown. Refusing the callback counts as failing. */
    static void onOutcome(CompletionStage<?> stage, BiConsumer<@Nullable Object, @Nullable Throwable> callback) {
        try {
            var unused = stage.whenComplete(
                    (value, failure) -> callback.accept(value, failure == null ? null : Stages.unwrap(failure)));
        } catch (Throwable refusal) {
            callback.accept(null, refusal);
        }
    }
}
