package dev.pooled.engine.core;

import java.util.function.BooleanSupplier;

/**
 * Carries out one {@link FactoryCall}, and tells the partition as it goes. No method here is called under the lock,
 * none may block, and each may be called twice.
 */
public interface Job {
    void start();

    /** Lets the call run on, but no longer in the way of the pool's other calls. */
    void stepAside();

    /** Asks the user's code to give up. The call keeps its place until it does. */
    void stop();

    /** Like {@link #stop}, and has the factory abort the item if the call is still running. */
    void abort();

    /** Makes the jobs of one pool. */
    interface Source<T> {
        Job jobFor(FactoryCall<T> call);

        /** Whether a check readies its item for one holder, so that an item which then finds none must be reset. */
        boolean checkActivates();

        /** Has the factory abort an item that a caller hangs on, if that is still so when a worker comes to it. */
        void abort(T item, BooleanSupplier stillHangs);
    }
}
