package dev.pooled.engine.hook;

import dev.pooled.engine.core.FactoryCall;
import dev.pooled.engine.core.Job;
import dev.pooled.engine.core.Outcome;
import dev.pooled.engine.core.Partition;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.exec.Task;
import dev.pooled.engine.exec.Tie;
import dev.pooled.engine.exec.WorkContext;
import dev.pooled.engine.exec.Workers;
import dev.pooled.internal.Stages;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A factory call whose hooks run on workers. A blocking hook keeps its worker. One that returns a stage lets it go, and
 * the job carries on, again on a worker, when that stage ends.
 *
 * <p>So {@link #work} is run several times, as it is when the JVM cuts it short. Each result of the user's code goes into
 * a field at once, and a later run carries on from there.
 */
abstract class WorkerJob<T> extends Task implements Job {
    /**
     * What the jobs of all partitions of a pool use.
     *
     * @param stops sends interrupts too, since one closes the channel that a thread is blocked in, which is user code
     */
    record Tools<T>(
            Hooks<T> hooks, CheckSpeed checkSpeed, WorkContext context, Aborts<T> aborts, Workers.TaskQueue stops) {}

    final FactoryCall<T> call;
    final Partition<T> partition;
    final Tools<T> tools;

    // What the latest hook returned or threw. A stage's callback writes them under the monitor.
    @Nullable
    Object value;

    @Nullable
    Throwable failure;

    private final Workers.TaskQueue queue;
    private @Nullable Hook<T> latest;
    private @Nullable CompletionStage<?> stage;
    private @Nullable Outcome outcome;

    /** The thread inside a hook. A volatile write is all that entering one costs, since a stop looks under the monitor. */
    private volatile @Nullable Thread runner;

    private volatile boolean stopRequested;

    /** Whether a hook met an interrupt that was not the pool's. It is meant for a thread that runs its own hooks. */
    private boolean foreignInterrupt;

    WorkerJob(FactoryCall<T> call, Workers.TaskQueue queue, Partition<T> partition, Tools<T> tools) {
        this.call = call;
        this.queue = queue;
        this.partition = partition;
        this.tools = tools;
    }

    /** Runs the user's code and tells listeners. Returns null if it must wait for a stage. */
    abstract @Nullable Outcome work();

    @Override
    public final void start() {
        queue.submit(this);
    }

    @Override
    public final void stepAside() {
        queue.writeOff(this);
    }

    @Override
    public final void stop() {
        queue.writeOff(this);
        tools.stops().submit(Task.of(this::interrupt));
    }

    @Override
    public final void abort() {
        T item = call.place.item;
        stop();
        if (item != null && tools.hooks().canAbort(item)) {
            tools.aborts().abort(item, () -> partition.isRunning(call));
        }
    }

    @Override
    public final void run() {
        Outcome known = outcome == null ? work() : outcome;
        if (known != null) {
            outcome = known;
            partition.ended(call, known);
            if (foreignInterrupt) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Starts the clock on a step. Returns false if the step must not run. */
    final boolean begin(Step step, long now) {
        // A stop was meant for the step before, unless there has been none.
        if (stopRequested && latest != null) {
            stopRequested = false;
        }
        return partition.beginStep(call, step, now);
    }

    final boolean hasCalled(Hook<T> hook) {
        return latest == hook;
    }

    /** Calls a hook, unless it is the latest that was called. Returns whether its value or failure is there. */
    final boolean call(Hook<T> hook) {
        if (latest != hook) {
            invoke(hook);
        }
        if (runner != null) {
            forbidInterrupt();
        }
        return stage == null || awaitStage(stage);
    }

    /** Takes over a hook that a caller has called. */
    final void adopt(Hook<T> hook, CompletionStage<?> begun) {
        latest = hook;
        stage = begun;
    }

    private void invoke(Hook<T> hook) {
        Place<T> place = call.place;
        if (place.item == null) {
            place.maker = Tie.toThisThread(place.maker);
        } else if (hook == tools.hooks.isReady) {
            place.checker = Tie.toThisThread(place.checker);
        } else if (hook == tools.hooks.prepare) {
            place.preparer = Tie.toThisThread(place.preparer);
        }
        Thread thread = Thread.currentThread();
        runner = thread;
        if (stopRequested) {
            thread.interrupt();
        }
        latest = hook;
        value = null;
        failure = null;
        try {
            Object result = hook.method.call(place.item);
            if (!hook.returnsStage) {
                value = result;
            } else if (result == null) {
                throw new NullPointerException(hook.name + " returned null instead of a stage");
            } else {
                stage = (CompletionStage<?>) result;
            }
        } catch (Throwable thrown) {
            failure = thrown;
        }
    }

    /** Returns whether the stage has ended. If not, this thread must leave the job alone: another will carry on. */
    private boolean awaitStage(CompletionStage<?> awaited) {
        Task resume = Task.of(this);
        Ending ending = new Ending();
        try {
            var unused = awaited.whenComplete(ending);
        } catch (RuntimeException refused) {
            ending.accept(null, refused);
        }
        synchronized (this) {
            stage = null;
            if (ending.happened) {
                return true;
            }
            ending.resume = resume;
            return false;
        }
    }

    /** Runs on whichever thread ends the stage, so it only passes the job on. */
    private final class Ending implements BiConsumer<@Nullable Object, @Nullable Throwable> {
        // Guarded by the job's monitor.
        boolean happened;

        @Nullable
        Task resume;

        @Override
        public void accept(@Nullable Object result, @Nullable Throwable thrown) {
            Throwable cause = thrown == null ? null : Stages.unwrap(thrown);
            Task next;
            synchronized (WorkerJob.this) {
                value = result;
                failure = cause;
                happened = true;
                next = resume;
            }
            if (next != null) {
                queue.submit(next);
            }
        }
    }

    /** After this, no interrupt meant for this job can reach the worker. */
    private synchronized void forbidInterrupt() {
        foreignInterrupt |= (Thread.interrupted() || failure instanceof InterruptedException) && !stopRequested;
        runner = null;
    }

    private synchronized void interrupt() {
        stopRequested = true;
        Thread thread = runner;
        if (thread != null) {
            thread.interrupt();
        }
    }
}
