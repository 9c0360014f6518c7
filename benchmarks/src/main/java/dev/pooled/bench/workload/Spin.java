package dev.pooled.bench.workload;

/** Busy waiting that JMH's timeout can end. */
final class Spin {
    private Spin() {}

    static void once() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Thread.onSpinWait();
    }
}
