package dev.pooled.engine.core;

import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.Workers;
import org.jspecify.annotations.Nullable;

/** What is to be done once the lock is released. No user code runs under the lock, and no thread is woken there. */
@UnderLock
final class Outbox {
    private final Workers.TaskQueue notices;

    // The group takes from these directly, because it may have no stack left for a call.
    @Nullable
    Deferred first;

    @Nullable
    Deferred last;

    Outbox(Workers.TaskQueue notices) {
        this.notices = notices;
    }

    /** Adds an action, unless it has been added before. */
    void post(Deferred action) {
        if (action.posted) {
            return;
        }
        action.posted = true;
        if (last == null) {
            first = action;
        } else {
            last.next = action;
        }
        last = action;
    }

    /** Has a worker tell listeners or the log of something. */
    void report(Runnable report) {
        Task task = Task.of(report);
        post(Deferred.of(() -> notices.submit(task)));
    }
}
