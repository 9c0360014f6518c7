package dev.pooled.engine;

import dev.pooled.engine.core.Group;
import dev.pooled.engine.exec.DaemonThreads;
import dev.pooled.engine.exec.Environment;
import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.StaticInitialiser;
import dev.pooled.engine.exec.ThreadStarter;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.share.Total;
import java.util.concurrent.locks.LockSupport;

/**
 * Parks the threads that wait for a pool. The timer ends their waits, but they do not depend on it: a thread that finds
 * its deadline passed, or no timer running, does the timer's work itself.
 */
final class Parking {
    private final Time time;
    private final Scheduler scheduler;

    private final StaticInitialiser initialiser;

    Parking(Environment environment, StaticInitialiser initialiser) {
        this.initialiser = initialiser;
        this.time = environment.time();
        this.scheduler = environment.scheduler();
    }

    /** Parks once. Like {@link LockSupport#park}, it may return for no reason. */
    void park(Group<?> group, long deadline) {
        if (initialiser.help(deadline)) {
            return;
        }
        boolean hasTimer = scheduler.isRunning();
        if (hasTimer && DaemonThreads.isVirtual(Thread.currentThread())) {
            // Its timed park would only depend on another timer thread, the JDK's, and cost more.
            LockSupport.park(group);
            return;
        }
        long left = deadline - time.now();
        if (left > 0) {
            time.park(hasTimer ? left : Math.min(left, ThreadStarter.RETRY));
        }
        if (left <= 0 || !hasTimer) {
            group.run();
        }
        Total total = group.setup().common().total;
        if (!hasTimer && total != null) {
            total.look();
        }
    }
}
