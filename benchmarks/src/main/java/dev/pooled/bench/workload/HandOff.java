package dev.pooled.bench.workload;

import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;

/** One thread leases and another releases. They spin on a ring between them, so only the pool ever blocks. */
public class HandOff extends WidgetWorkload {
    private static final int IN_FLIGHT = 32;
    // References per cache line, so that each place in the ring has its own.
    private static final int STRIDE = 16;
    private static final Object END = new Object();

    private final AtomicReferenceArray<@Nullable Object> ring = new AtomicReferenceArray<>(IN_FLIGHT * STRIDE);
    private final FutureTask<Boolean> releaser = new FutureTask<>(this::releaseAll, true);
    // In an array of its own, away from the fields that the releaser reads.
    private final int[] head = new int[4 * STRIDE];

    @Override
    void begin() {
        Thread thread = new Thread(releaser, "releaser");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    void end() throws Exception {
        pass(END);
        releaser.get();
    }

    @Benchmark
    public void leaseAndPass() throws Exception {
        pass(lender.take());
    }

    private void pass(Object handle) throws InterruptedException {
        int place = head[2 * STRIDE];
        while (ring.getAcquire(place) != null) {
            Spin.once();
        }
        ring.setRelease(place, handle);
        head[2 * STRIDE] = after(place);
    }

    private void releaseAll() {
        int place = 0;
        for (Object handle; (handle = ring.getAcquire(place)) != END; ) {
            if (handle == null) {
                Thread.onSpinWait();
            } else {
                ring.setRelease(place, null);
                lender.give(handle);
                place = after(place);
            }
        }
    }

    private static int after(int place) {
        return (place + STRIDE) % (IN_FLIGHT * STRIDE);
    }
}
