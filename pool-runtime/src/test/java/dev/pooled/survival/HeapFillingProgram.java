package dev.pooled.survival;

import dev.pooled.Lease;
import dev.pooled.Pool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Fills the heap for a second, while one pool is idle but for a waiter, and others are busy. */
final class HeapFillingProgram {
    private static Object[] hog;
    private static volatile boolean stop;

    private HeapFillingProgram() {}

    @SuppressWarnings("ThreadPriorityCheck") // The yield only makes callers meet more often.
    public static void main(String[] args) throws Exception {
        List<Aftermath> aftermaths = List.of(new Aftermath(), new Aftermath(), new Aftermath());
        List<Pool<Object>> pools = List.of(
                aftermaths.get(0).builder().maxLifetime(Duration.ofMinutes(1)).build(),
                aftermaths.get(1).builder().maxUses(5).build(),
                aftermaths.get(2).builder().preparation(item -> true).build());
        Pool<Object> quiet = pools.get(0);
        List<Lease<Object>> held =
                Stream.generate(quiet::lease).limit(Aftermath.MAX).toList();
        var waitingFuture = quiet.leaseAsync(Duration.ofMillis(900)).handle((lease, failure) -> failure);
        List<Thread> callers = new ArrayList<>();
        callers.add(Aftermath.daemon(() -> attempt(() -> quiet.lease(Duration.ofMillis(900)))));
        for (int i = 0; i < 12; i++) {
            Pool<Object> busy = pools.get(1 + i % 2);
            Runnable use = () -> busy.run(item -> Thread.yield());
            use.run();
            callers.add(Aftermath.daemon(() -> {
                while (!stop) {
                    attempt(use);
                }
            }));
        }

        for (long end = System.nanoTime() + 1_500_000_000L; System.nanoTime() < end; ) {
            fillHeap();
        }
        hog = null;
        stop = true;

        for (Thread caller : callers) {
            caller.join();
        }
        Aftermath.require(waitingFuture.exceptionally(noMemory -> noMemory).get(1, TimeUnit.MINUTES) != null);
        held.forEach(Lease::release);
        for (int i = 0; i < pools.size(); i++) {
            aftermaths.get(i).verify(pools.get(i));
        }
        System.out.println("survived");
    }

    private static void attempt(Runnable use) {
        try {
            use.run();
        } catch (Throwable noMemoryOrTimeout) {
            // A server would answer with an error, and go on.
        }
    }

    private static void fillHeap() {
        for (int size = 1 << 16; size > 0; size /= 4) {
            try {
                while (true) {
                    Object[] more = new Object[size];
                    more[0] = hog;
                    hog = more;
                }
            } catch (OutOfMemoryError full) {
                // Smaller pieces may still fit.
            }
        }
    }
}
