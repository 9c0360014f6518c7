package dev.pooled.engine.exec;

import org.jspecify.annotations.Nullable;

/** Starts threads, for as long as the system has any to give. */
@FunctionalInterface
public interface ThreadStarter {
    /** How soon to try again for a thread, or for memory, that was not to be had. */
    long RETRY = 20 * Time.MILLISECOND;

    /** How long a thread with nothing to do waits for more before it ends. */
    long LINGER = 2 * Time.SECOND;

    /** Returns the running thread, or null if there is none to be had now. If it throws, none was started. */
    @Nullable
    Thread start(String name, Runnable body);
}
