package dev.pooled.engine.hook;

import dev.pooled.engine.core.FactoryCall;
import dev.pooled.engine.core.Outcome;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.exec.Workers;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One attempt to add an item: {@code create}, and then the item's first check. */
final class Creation<T> extends Check<T> {
    private @Nullable T item;
    private @Nullable Throwable failure;
    private boolean accepted;
    private long began;
    private long createdAt;

    Creation(FactoryCall<T> call, Workers.TaskQueue queue, Tools<T> tools) {
        super(call, queue, tools);
    }

    @Override
    Outcome work() {
        if (item == null && failure == null && !create()) {
            return new Outcome.Ended();
        }
        forbidInterrupt();
        if (item != null && failure == null && !accepted) {
            accept(item);
        }
        Outcome outcome = failure == null ? makeReady() : new Outcome.Failed(failure, Step.CREATE);
        if (outcome instanceof Outcome.Failed failed && tools.group().endStep(call)) {
            tools.events().creationFailed(failed.cause());
        }
        return outcome;
    }

    private boolean create() {
        began = tools.time().now();
        if (!begin(Step.CREATE, began)) {
            return false;
        }
        try {
            item = tools.hooks().factory().create();
            failure = item == null ? new NullPointerException("create returned null") : null;
        } catch (Throwable thrown) {
            failure = thrown;
        }
        return true;
    }

    private void accept(T created) {
        createdAt = tools.time().now();
        accepted = tools.group().created(call, created, tools.rules().expiry(createdAt));
        if (accepted) {
            tools.events().itemCreated(createdAt - began);
        } else {
            failure = new IllegalStateException(
                    "create returned an object that is already in the pool; it must make a new one each time");
        }
    }

    private Outcome makeReady() {
        Outcome outcome = tools.rules().checks ? super.work() : new Outcome.Ready(createdAt);
        // Otherwise a caller would wait, and the backend be hammered, for items that are never young enough to lend.
        return outcome instanceof Outcome.Ready && tools.rules().hasExpired(call.place)
                ? new Outcome.Failed(
                        new TimeoutException("the item reached maxLifetime before it was ready"), Step.CHECK)
                : outcome;
    }
}
