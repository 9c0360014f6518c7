package dev.pooled.internal;

import org.jspecify.annotations.Nullable;

/** The log that all pools write to. Its handlers are user code, and free to throw. */
public final class Log {
    private Log() {}

    public static void write(System.Logger.Level level, String message, @Nullable Throwable cause) {
        try {
            System.getLogger("dev.pooled").log(level, message, cause);
        } catch (Throwable brokenLog) {
            // There is nowhere left to report this, and it must not cost the pool an item.
        }
    }
}
