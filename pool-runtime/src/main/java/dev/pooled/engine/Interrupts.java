package dev.pooled.engine;

/** Keeps an interrupt that user code has turned into an exception, which the pool does not pass on. */
final class Interrupts {
    private Interrupts() {}

    static void keep(Throwable failure) {
        if (failure instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
    }
}
