package dev.pooled.bench.workload;

import dev.pooled.bench.contender.AsyncContender;
import dev.pooled.bench.contender.AsyncLender;
import dev.pooled.bench.contender.Contender;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Non-blocking leases, with callbacks. */
@State(Scope.Benchmark)
public class Async {
    @Param("POOLED")
    public AsyncContender contender;

    @Param("0")
    public int waiting;

    /** A lease whose callback gives the item back. */
    @Benchmark
    public void itemFree(Free free) {
        long before = free.grants;
        free.lender.take(free.giveBack);
        if (free.grants == before) {
            throw new IllegalStateException("A free item was not granted at once");
        }
    }

    /** Passes the one item to the first waiter, and queues a new request behind the others. */
    @Benchmark
    public void serveWaiter(Queued queued) throws InterruptedException {
        queued.line.serveOne();
        queued.line.add(1);
    }

    /** A burst of requests for one item, each of whose callbacks gives it back. */
    @Benchmark
    public void drain(Burst burst) throws InterruptedException {
        CountDownLatch served = new CountDownLatch(waiting);
        CompletableFuture<Object> first = new CompletableFuture<>();
        burst.lender.take(first::complete);
        Object held = first.join();
        Consumer<Object> giveBack = handle -> {
            burst.lender.give(handle);
            served.countDown();
        };
        for (int i = 0; i < waiting; i++) {
            burst.lender.take(giveBack);
        }
        burst.lender.give(held);
        served.await();
    }

    /** A pool of one item. */
    @State(Scope.Benchmark)
    public static class Burst {
        private AsyncLender<Object> lender;

        @Setup
        public void open(Async async) {
            lender = async.contender.open(1);
        }

        @TearDown
        public void close() {
            lender.close();
        }
    }

    @Benchmark
    public void cancel(Queued queued) {
        queued.line.lender.takeAndCancel();
    }

    /** A pool of eight idle items. */
    @State(Scope.Benchmark)
    public static class Free {
        @Param("false")
        public boolean polluted;

        private AsyncLender<Object> lender;
        private Consumer<Object> giveBack;
        private long grants;

        @Setup
        public void open(Async async) throws Exception {
            lender = async.contender.open(8);
            giveBack = handle -> {
                grants++;
                lender.give(handle);
            };
            if (polluted) {
                Pollution.spread(Contender.POOLED);
            }
        }

        @TearDown
        public void close() {
            lender.close();
        }
    }

    /** An exhausted pool with requests waiting. */
    @State(Scope.Benchmark)
    public static class Queued {
        private Line line;

        @Setup
        public void open(Async async) throws InterruptedException {
            line = new Line(async.contender);
            line.add(async.waiting);
        }

        @TearDown
        public void close() throws InterruptedException {
            line.close();
        }
    }
}
