package dev.pooled.engine.core;

import dev.pooled.engine.event.Holders;
import dev.pooled.engine.exec.Time;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A blocked thread. While it is young, a release only wakes it to compete with the threads that are running. */
public final class ThreadWaiter<T> extends Waiter<T> {
    /** How long newcomers may overtake a blocked thread. */
    private static final long YOUTH = Time.MILLISECOND;

    private final Thread thread = Thread.currentThread();

    /** While set, this thread is sure to look for an idle item again. */
    private volatile boolean nudged;

    public ThreadWaiter(long since, long deadline, @Nullable Throwable trace, boolean waitsForHolders) {
        super(since, deadline, trace, waitsForHolders);
    }

    public boolean isYoung(Time time) {
        return time.now() - since < YOUTH;
    }

    /** Makes sure that this thread will look for an idle item, unless it has waited long enough to be handed one. */
    public boolean tryNudge(Time time) {
        if (nudged) {
            return true;
        }
        if (!isYoung(time)) {
            return false;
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
