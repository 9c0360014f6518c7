package dev.pooled;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.Workers;
import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.Test;

/** A static initialiser runs its own hooks, and its timeout may ring just before it begins one. */
class EarlyStopTest implements Workers.TaskQueue {
    private final Deque<Task> tasks = new ArrayDeque<>();

    @Override
    public void submit(Task task) {
        tasks.add(task);
    }

    @Override
    public void writeOff(Task task) {}

    @Test
    void aStopThatComesBeforeAJobBeginsInterruptsItsFirstHook() {
        Pool<StringBuilder> pool = Pool.builder(() -> new StringBuilder("interrupted: " + Thread.interrupted()))
                .environment(new FakeClock().with((context, limit) -> this))
                .build();
        var lease = pool.leaseAsync();
        Task creation = tasks.remove();

        creation.stop();
        runTasks();
        creation.run();
        runTasks();

        assertThat(lease.getNow(null).get()).hasToString("interrupted: true");
        lease.join().release();
        var closed = pool.closeAsync();
        runTasks();
        assertThat(closed).isCompleted();
    }

    private void runTasks() {
        for (Task task = tasks.poll(); task != null; task = tasks.poll()) {
            task.run();
        }
    }
}
