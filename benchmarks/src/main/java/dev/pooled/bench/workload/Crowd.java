package dev.pooled.bench.workload;

import dev.pooled.bench.contender.Lender;
import dev.pooled.bench.contender.Shape;
import dev.pooled.bench.contender.VirtualThreads;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * More threads than items, leasing without pause. They run through all iterations, so a starved thread's wait keeps
 * growing. Every contender pays the same two clock reads per lease.
 */
final class Crowd<T> {
    /** What a thread does while it holds an item. */
    interface Work<T> {
        void on(T item) throws Exception;
    }

    private static final long NEVER = Long.MAX_VALUE;

    final Lender<T, Object> lender;

    private final Work<T> work;
    private final long origin = System.nanoTime();
    private final List<Member> members = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private volatile long waitsCountFrom = NEVER;
    private volatile boolean stopped;
    private volatile @Nullable Throwable failure;

    Crowd(Lender<T, Object> lender, Work<T> work) {
        this.lender = lender;
        this.work = work;
    }

    /** Frees the items only when every thread has queued. Otherwise the first virtual threads keep the carriers. */
    void start(Shape shape, int count) throws Exception {
        ThreadFactory factory = shape.virtualThreads() ? VirtualThreads.factory() : Thread::new;
        List<Object> all = lender.take(shape.size());
        for (int i = 0; i < count; i++) {
            Member member = new Member();
            Thread thread = factory.newThread(() -> loop(member));
            thread.setDaemon(true);
            members.add(member);
            threads.add(thread);
            thread.start();
        }
        for (Thread thread : threads) {
            while (thread.getState() != Thread.State.WAITING && thread.getState() != Thread.State.TIMED_WAITING) {
                rethrow();
                Thread.sleep(1);
            }
        }
        all.forEach(lender::give);
    }

    /** Leaves the warm-up's waits out. A wait that is under way counts from now. */
    void countWaits() {
        waitsCountFrom = Math.min(waitsCountFrom, now());
    }

    /** Reports the time per lease over the coming period, and the longest wait so far. */
    void observe(long millis, Figures figures) throws InterruptedException {
        long start = now();
        long before = leases();
        Thread.sleep(millis);
        long end = now();
        long granted = leases() - before;
        rethrow();
        if (granted == 0) {
            throw new IllegalStateException("No lease ended in " + millis + " ms");
        }
        figures.figure = (double) (end - start) / granted;
        // The clock was read first, so whoever is seen waiting here has waited until then at least.
        figures.longestWaitNanos = members.stream()
                .mapToDouble(member -> Math.max(waited(member.askedAt, end), member.longestWait))
                .max()
                .orElseThrow();
    }

    void stop() throws InterruptedException {
        stopped = true;
        for (Thread thread : threads) {
            thread.join();
        }
        rethrow();
    }

    /** Stops this crowd, and starts another on the same pool. */
    Crowd<T> replaced(Shape shape, int count) throws Exception {
        stop();
        Crowd<T> next = new Crowd<>(lender, work);
        next.start(shape, count);
        return next;
    }

    private void loop(Member member) {
        try {
            while (!stopped) {
                leaseOnce(member);
            }
        } catch (Throwable e) {
            failure = e;
        }
    }

    private void leaseOnce(Member member) throws Exception {
        long asked = now();
        Member.ASKED_AT.lazySet(member, asked);
        Object handle = lender.take();
        try {
            long waited = waited(asked, now());
            if (waited > member.longestWait) {
                member.longestWait = waited;
            }
            Member.ASKED_AT.lazySet(member, NEVER);
            work.on(lender.item(handle));
        } finally {
            lender.give(handle);
        }
        Member.LEASES.lazySet(member, member.leases + 1);
    }

    private long waited(long asked, long until) {
        return until - Math.max(asked, waitsCountFrom);
    }

    private long leases() {
        return members.stream().mapToLong(member -> member.leases).sum();
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    private void rethrow() {
        if (failure != null) {
            throw new IllegalStateException("A thread of the crowd failed", failure);
        }
    }

    /** One thread's counts. Only that thread writes them. */
    private static final class Member {
        static final AtomicLongFieldUpdater<Member> ASKED_AT =
                AtomicLongFieldUpdater.newUpdater(Member.class, "askedAt");
        static final AtomicLongFieldUpdater<Member> LEASES = AtomicLongFieldUpdater.newUpdater(Member.class, "leases");

        volatile long askedAt = NEVER;
        volatile long leases;
        volatile long longestWait;

        @SuppressWarnings("unused") // Keeps the next member off this cache line.
        long pad1, pad2, pad3, pad4, pad5, pad6, pad7, pad8;
    }
}
