package dev.pooled.bench.contender;

import java.util.function.Consumer;

/**
 * A non-blocking pool as the workloads see it. Every request has a timeout of 30 seconds.
 *
 * @param <H> what the pool hands out and takes back
 */
public interface AsyncLender<H> {
    /** Asks for an item, and runs the callback when it is granted. */
    void take(Consumer<H> granted);

    /** Asks an exhausted pool for an item, and withdraws the request. */
    void takeAndCancel();

    void give(H handle);

    void close();
}
