package dev.pooled.engine.core;

import dev.pooled.engine.exec.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The goals that have not ended. */
@UnderLock
final class Goals {
    private final Outbox outbox;
    private final List<Goal> pending = new ArrayList<>(0);

    Goals(Outbox outbox) {
        this.outbox = outbox;
    }

    boolean isEmpty() {
        return pending.isEmpty();
    }

    void add(Goal goal) {
        pending.add(goal);
    }

    /** Ends those that are reached, and has all that have ended told. */
    void settle() {
        for (int i = 0; i < pending.size(); i++) {
            Goal goal = pending.get(i);
            if (goal.hasEnded() || goal.isReached.getAsBoolean()) {
                goal.reach();
                if (goal.waiting) {
                    outbox.post(goal);
                }
                pending.remove(i--);
            }
        }
    }

    void refuseThoseThatNeedItems(Refusal refusal) {
        for (Goal goal : pending) {
            if (goal.needsItems && !goal.hasEnded()) {
                goal.refuse(refusal);
            }
        }
    }

    /** Fails those whose time is up, and returns when to look again. */
    long expire(long now, Function<Goal, Refusal> timeout) {
        long next = Time.NEVER;
        for (Goal goal : pending) {
            if (now < goal.deadline) {
                next = Math.min(next, goal.deadline);
            } else if (!goal.hasEnded()) {
                goal.refuse(timeout.apply(goal));
            }
        }
        return next;
    }
}
