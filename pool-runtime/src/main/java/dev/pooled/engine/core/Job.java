package dev.pooled.engine.core;

/**
 * Carries out one {@link FactoryCall}, and tells the {@link Group} as it goes. Neither method is called under the lock,
 * neither may block, and either may be called twice.
 */
public interface Job {
    void start();

    /** Asks the user's code to give up. The call keeps its place until it does. */
    void stop();

    /** Makes the jobs of one pool. */
    @FunctionalInterface
    interface Source<T> {
        Job jobFor(FactoryCall<T> call);
    }
}
