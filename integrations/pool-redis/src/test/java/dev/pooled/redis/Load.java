package dev.pooled.redis;

import dev.pooled.LeaseTimeoutException;
import dev.pooled.Pool;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Callers who lease again and again, and hold each item for 2 ms. */
final class Load implements AutoCloseable {
    final AtomicLong leases = new AtomicLong();

    private final List<Thread> threads;
    private volatile boolean stopped;

    Load(Pool<?> pool, int callers) {
        threads = Stream.generate(() -> new Thread(() -> work(pool)))
                .limit(callers)
                .toList();
        threads.forEach(Thread::start);
    }

    private void work(Pool<?> pool) {
        while (!stopped) {
            try {
                pool.run(item -> LockSupport.parkNanos(2_000_000));
                leases.incrementAndGet();
            } catch (LeaseTimeoutException whileItHasNoPlace) {
                // Tests look at the count of leases.
            }
        }
    }

    @Override
    @SuppressWarnings("ThreadJoinLoop") // A test that is interrupted has failed.
    public void close() {
        stopped = true;
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
    }
}
