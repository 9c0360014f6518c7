package dev.pooled.engine.core;

import dev.pooled.SharedLimit;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** The goals of a partition that have not ended, and what it takes to reach each. */
@UnderLock
final class Goals<T> {
    private final PoolContext<T> pool;
    private final Refusals refusals;
    private final Stock stock;
    private final Calls<T> calls;
    private final Inventory<T> inventory;
    private final List<Goal> pending = new ArrayList<>(0);

    Goals(Partition<T> partition, Stock stock, Calls<T> calls, Inventory<T> inventory) {
        this.pool = partition.pool;
        this.refusals = partition.refusals;
        this.stock = stock;
        this.calls = calls;
        this.inventory = inventory;
    }

    boolean isEmpty() {
        return pending.isEmpty();
    }

    /** Adds a goal, and begins the work that it needs. */
    void add(Goal goal) {
        if (goal.kind == Goal.Kind.FILL) {
            long before = stock.admitted - inventory.items();
            stock.unusedSince = Time.NEVER;
            stock.removed = false;
            goal.isReached = () -> hasTerms() && hasMade(before);
        } else if (goal.kind == Goal.Kind.CLEAR || goal.kind == Goal.Kind.REMOVE) {
            stock.removed |= goal.kind == Goal.Kind.REMOVE;
            List<FactoryCall<T>> destructions = stock.closed ? new ArrayList<>() : inventory.retireAll();
            calls.health.cleared(goal.since);
            long before = stock.admitted;
            goal.isReached = () -> allMatch(destructions, FactoryCall::hasEnded)
                    && (goal.kind == Goal.Kind.REMOVE || inventory.spare() >= 0 || hasMade(before));
        } else if (goal.kind == Goal.Kind.DRAIN) {
            int current = stock.generation;
            List<Place<T>> places = new ArrayList<>(inventory.places());
            goal.isReached =
                    () -> allMatch(places, place -> Slot.isVacant(place.word) || place.generation - current >= 0);
        } else if (goal.kind == Goal.Kind.EMPTY) {
            // A pool that has been resumed is not going to empty.
            goal.isReached = () -> inventory.taken() == 0 || !(pool.closing || pool.suspended);
        } else {
            goal.isReached = () -> calls.wanted(Step.DESTROY) == 0;
        }
        pending.add(goal);
    }

    /** Removes those that match, so that asking at every settle takes time in proportion to the list only once. */
    private static <E> boolean allMatch(List<E> left, Predicate<E> isDone) {
        while (!left.isEmpty() && isDone.test(left.get(left.size() - 1))) {
            left.remove(left.size() - 1);
        }
        return left.isEmpty();
    }

    /** Whether a shared limit, if there is one, has answered. Its failure is that of the goals. */
    private boolean hasTerms() {
        SharedLimit.Terms terms = pool.total == null ? null : pool.total.terms();
        if (terms != null && terms.failure() != null) {
            refuseThoseThatNeedItems(refusals.limitFailed(terms.failure()));
        } else if (terms != null && terms.pending()) {
            stock.outbox.lookAgainAtOnce(pool.time.now());
        }
        return terms == null || !terms.pending();
    }

    /**
     * Whether {@code min} items have been made since this count, or others need the places more. The present size would not
     * do: with a short life, the first items may be gone before the last arrives.
     */
    private boolean hasMade(long before) {
        return stock.admitted - before >= inventory.min() || (calls.wanted(Step.CREATE) == 0 && inventory.isRefused());
    }

    /** Ends those that are reached, and has all that have ended told. */
    void settle() {
        for (int i = 0; i < pending.size(); i++) {
            Goal goal = pending.get(i);
            if (goal.hasEnded() || Objects.requireNonNull(goal.isReached).getAsBoolean()) {
                goal.end(null);
                if (goal.waiting) {
                    stock.outbox.post(goal);
                }
                pending.remove(i--);
            }
        }
    }

    void refuseThoseThatNeedItems(Refusal refusal) {
        for (Goal goal : pending) {
            if (goal.kind == Goal.Kind.FILL || goal.kind == Goal.Kind.CLEAR) {
                goal.end(refusal);
            }
        }
    }

    /** Fails those whose time is up, and returns when to look again. */
    long expire(long now, Census<T> census) {
        long next = Time.NEVER;
        for (Goal goal : pending) {
            if (now < goal.deadline) {
                next = Math.min(next, goal.deadline);
            } else if (!goal.hasEnded()) {
                goal.end(census.timeouts(now, goal.kind.text, false).apply(goal.since));
            }
        }
        return next;
    }
}
