package dev.pooled.survival;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.engine.exec.Clock;
import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.ThreadStarter;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.exec.WorkContext;
import dev.pooled.engine.exec.WorkerThreads;
import dev.pooled.engine.exec.Workers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** The whole life of a worker, on the calling thread. It must be loaded by a {@link FaultyLoader}. */
public final class FaultyWorker implements Clock, ThreadStarter {
    private final Queue<Runnable> started = new ArrayDeque<>();
    private final List<String> done = new ArrayList<>();
    private final Workers.TaskQueue queue =
            new WorkerThreads(new Time(this), new OneThread(() -> {}), this).queue(new WorkContext("worker"), 1);
    private long now;

    private FaultyWorker() {}

    /** Returns how many steps there were. */
    public static long atEveryStep() {
        for (long step = 0; ; step++) {
            new FaultyWorker().liveWithAnErrorAt(step);
            if (Faults.where().isEmpty()) {
                return step;
            }
        }
    }

    private void liveWithAnErrorAt(long step) {
        submit("first");
        submit("second");
        Faults.failAt(step, false);
        try {
            started.remove().run();
        } finally {
            Faults.disarm();
        }

        submit("after it ended");
        started.remove().run();

        // A task that an error has met may run again.
        assertThat(done.stream().distinct()).containsExactly("first", "second", "after it ended");
    }

    private void submit(String name) {
        queue.submit(Task.of(() -> done.add(name)));
    }

    @Override
    public long nanoTime() {
        return now;
    }

    @Override
    public void park(long nanos) {
        now += nanos;
    }

    @Override
    public Thread start(String name, Runnable body) {
        started.add(body);
        return Thread.currentThread();
    }
}
