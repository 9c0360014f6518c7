package dev.pooled.bench.workload;

import dev.pooled.bench.contender.Check;
import dev.pooled.bench.contender.Shape;
import dev.pooled.bench.contender.VirtualThreads;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;

/** Starts a virtual thread for each lease, a round at a time. */
public class ThreadPerLease extends WidgetWorkload {
    public static final int ROUND = 1000;

    private ThreadFactory threads = Thread::new;
    private volatile @Nullable Throwable failure;

    @Override
    Shape shape() {
        return new Shape(size, Check.NONE, true);
    }

    @Override
    void begin() throws ReflectiveOperationException {
        threads = VirtualThreads.factory();
    }

    @Benchmark
    public void round() throws InterruptedException {
        CountDownLatch done = new CountDownLatch(ROUND);
        Runnable task = () -> {
            try {
                lender.give(lender.take());
            } catch (Throwable e) {
                failure = e;
            }
            done.countDown();
        };
        for (int i = 0; i < ROUND; i++) {
            threads.newThread(task).start();
        }
        done.await();
        if (failure != null) {
            throw new IllegalStateException("A lease failed", failure);
        }
    }
}
