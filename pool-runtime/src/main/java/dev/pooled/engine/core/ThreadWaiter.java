package dev.pooled.engine.core;

import dev.pooled.engine.event.Holders;
import dev.pooled.engine.exec.Time;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A blocked thread. When it becomes first in line, the running threads get a <i>turn</i>, in which they may pass it and a
 * release only wakes it to compete. After that it is handed the next item.
 *
 * <p>A hand-over leaves an item unused for a context switch, so one on every release would cost much of the throughput.
 * One in each turn costs little, and still moves the line at a steady pace.
 */
public final class ThreadWaiter<T> extends Waiter<T> {
    /** The longest turn. With several items it is shorter, since each hand-over then idles less of the pool. */
    private static final long TURN = Time.MILLISECOND;

    /** Turns shrink with the length of the line, so that getting through it takes about this long. */
    private static final long PACE = 80 * Time.MILLISECOND;

    /** Nobody is passed who has waited this long, or half of their timeout. */
    private static final long PATIENCE = 100 * Time.MILLISECOND;

    private static final long NOT_FIRST_YET = -1;

    private final Thread thread = Thread.currentThread();

    /** Written before the gate publishes this waiter. */
    private long turnEnds = NOT_FIRST_YET;

    /** While set, this thread is sure to look for an idle item again. */
    private volatile boolean nudged;

    public ThreadWaiter(long since, long deadline, @Nullable Throwable trace, boolean waitsForHolders) {
        super(since, deadline, trace, waitsForHolders);
    }

    /** Called while this thread is first in a line of this length. Only the first call counts. */
    void beginTurn(Time time, int waiting, int items) {
        if (turnEnds == NOT_FIRST_YET) {
            long turn = Math.min(TURN / Math.max(1, items), PACE / waiting);
            turnEnds = Math.min(
                    Math.max(since + TURN, time.now() + turn), since + Math.min(PATIENCE, (deadline - since) / 2));
        }
    }

    public boolean mayBePassed(Time time) {
        return time.now() < turnEnds;
    }

    /** Makes sure that this thread will look for an idle item, unless it has waited long enough to be handed one. */
    public boolean tryNudge(Time time) {
        if (!mayBePassed(time)) {
            return false;
        }
        if (nudged) {
            return true;
        }
        nudged = true;
        try {
            LockSupport.unpark(thread);
        } catch (Throwable cutShort) {
            nudged = false;
            throw cutShort;
        }
        return true;
    }

    public boolean isNudged() {
        return nudged;
    }

    public void allowNudge() {
        nudged = false;
    }

    @Override
    int holder() {
        return Holders.idOf(thread);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    protected void perform(boolean mayUseExecutor) {
        if (thread != Thread.currentThread()) {
            LockSupport.unpark(thread);
        }
    }
}
