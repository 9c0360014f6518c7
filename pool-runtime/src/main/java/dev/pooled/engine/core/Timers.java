package dev.pooled.engine.core;

import dev.pooled.engine.exec.Scheduler;
import dev.pooled.engine.exec.Time;

/** When the pool must next look at the time. */
final class Timers {
    /** Deadlines are not withdrawn when met, so the pool looks this often whether it still has any. */
    private static final long LONGEST_WATCH = Time.SECOND;

    private static final long SHORTEST_WATCH = 2 * Time.MILLISECOND;

    /** Somebody is owed an answer by then, even if they have let go of the pool. */
    private final Scheduler.Alarm deadlines;

    /** Work that matters only while the pool is in use. */
    private final Scheduler.Alarm upkeep;

    Timers(Scheduler.Alarm deadlines, Scheduler.Alarm upkeep) {
        this.deadlines = deadlines;
        this.upkeep = upkeep;
    }

    /** Asks for a tick by a deadline that will probably be met. */
    void watch(long deadline, long now) {
        if (deadline != Time.NEVER) {
            deadlines.ringBy(Math.min(deadline, now + LONGEST_WATCH));
        }
    }

    /** For what nobody announces: a dropped lease, the end of exhaustion, or a thread that an error has stopped. */
    void lookAgainSoon(long now) {
        upkeep.ringBy(now + LONGEST_WATCH);
    }

    void ringForUpkeep(long time) {
        upkeep.ringBy(time);
    }

    /** For a change that nobody announces, and that a caller should learn of at once. */
    void lookAgainAtOnce(long now) {
        deadlines.ringBy(now + SHORTEST_WATCH);
    }

    void cancelDeadlines() {
        deadlines.cancel();
    }

    void cancelUpkeep() {
        upkeep.cancel();
    }
}
