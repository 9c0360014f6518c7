package dev.pooled.engine;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletionService;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Runs the stress tests' threads. A model checker takes every write to be seen at once and in order, and tries only a
 * few switches in a run; these tests reach beyond that, though only by chance. They cannot fail on a right engine.
 */
final class RealThreads {
    static final int ROUNDS = Integer.getInteger("races.rounds", 2_000_000);

    private RealThreads() {}

    /** Starts them together, and returns the sum of their results or throws the first failure. */
    static long sum(int count, Callable<Long> body) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            CompletionService<Long> results = new ExecutorCompletionService<>(threads);
            CyclicBarrier start = new CyclicBarrier(count);
            for (int thread = 0; thread < count; thread++) {
                results.submit(() -> {
                    start.await();
                    return body.call();
                });
            }
            long sum = 0;
            for (int thread = 0; thread < count; thread++) {
                sum += results.take().get();
            }
            return sum;
        } finally {
            threads.shutdownNow();
        }
    }
}
