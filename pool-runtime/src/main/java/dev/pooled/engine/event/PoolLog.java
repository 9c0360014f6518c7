package dev.pooled.engine.event;

import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.Workers;
import dev.pooled.internal.Log;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** One pool's lines in the log. Never called under a lock. */
public final class PoolLog {
    private final String id;
    private final Workers.TaskQueue notices;

    public PoolLog(String id, Workers.TaskQueue notices) {
        this.id = id;
        this.notices = notices;
    }

    public void warn(String message, @Nullable Throwable cause) {
        write(Level.WARNING, message, cause);
    }

    public void recovered() {
        write(Level.INFO, "the pool is no longer exhausted", null);
    }

    void write(Level level, String message, @Nullable Throwable cause) {
        String line = id + ": " + message;
        if (cause instanceof StackOverflowError) {
            // This stack is nearly full, and a logging class that overflows it while initialising is broken for good.
            notices.submit(Task.of(() -> Log.write(level, line, cause)));
        } else {
            Log.write(level, line, cause);
        }
    }
}
