package dev.pooled.engine;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The milestones that are not reached yet. Guarded by the pool's lock. */
final class Milestones {
    private final PoolEngine<?> pool;
    private final List<Milestone> pending = new ArrayList<>();

    Milestones(PoolEngine<?> pool) {
        this.pool = pool;
    }

    Milestone add(Milestone milestone) {
        pending.add(milestone);
        if (milestone.deadline != Time.NEVER && !milestone.isReached.getAsBoolean()) {
            pool.timer.watch(milestone.deadline, milestone.since);
        }
        return milestone;
    }

    void advance() {
        if (pending.isEmpty()) {
            return;
        }
        if (pool.isClosed()) {
            end(milestone -> milestone.needsItems, milestone -> pool.reports.closed);
        }
        end(milestone -> milestone.isReached.getAsBoolean(), milestone -> null);
    }

    void creationFailed(Refusal refusal) {
        if (pool.slots.size() < pool.provisioner.min()) {
            end(milestone -> milestone.needsItems, milestone -> refusal);
        }
    }

    /** Fails those whose time is up, and returns when to look again. */
    long expire(long now) {
        end(
                milestone -> now >= milestone.deadline,
                milestone -> pool.reports.timeouts(now, milestone.goal).apply(milestone.since));
        long next = Time.NEVER;
        for (Milestone milestone : pending) {
            next = Math.min(next, milestone.deadline);
        }
        return next;
    }

    private void end(Predicate<Milestone> which, Function<Milestone, @Nullable Refusal> how) {
        for (Iterator<Milestone> each = pending.iterator(); each.hasNext(); ) {
            Milestone milestone = each.next();
            if (which.test(milestone)) {
                each.remove();
                milestone.end(how.apply(milestone));
            }
        }
    }
}
