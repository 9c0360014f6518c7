package dev.pooled.engine.core;

import dev.pooled.SharedLimit;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.share.Total;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Says what each {@link Goal} of a partition is, and begins the work that it needs. */
@UnderLock
final class Aims<T> {
    private final Setup<T> setup;
    private final Time time;
    private final Stock<T> stock;
    private final Timers timers;
    private final Capacity<T> capacity;
    private final Places<T> places;
    private final FactoryCalls<T> calls;
    private final Supply<T> supply;
    private final Growth<T> growth;
    private final Goals goals;

    Aims(
            Setup<T> setup,
            Stock<T> stock,
            Timers timers,
            Capacity<T> capacity,
            Places<T> places,
            FactoryCalls<T> calls,
            Supply<T> supply,
            Growth<T> growth,
            Goals goals) {
        this.setup = setup;
        this.time = setup.environment().time();
        this.stock = stock;
        this.timers = timers;
        this.capacity = capacity;
        this.places = places;
        this.calls = calls;
        this.supply = supply;
        this.growth = growth;
        this.goals = goals;
    }

    Goal fill(Consumer<Goal> whenEnded) {
        // Not the present size: with a short maxLifetime, the first items may be gone before the last arrives.
        long before = stock.admitted - supply.items();
        BooleanSupplier isFilled = () -> hasTerms() && (stock.admitted - before >= capacity.min() || getsNoMore());
        return new Goal("the first items", isFilled, true, time.now(), Time.NEVER, whenEnded);
    }

    /** Whether a shared limit, if there is one, has answered. Its failure is that of the goals. */
    private boolean hasTerms() {
        Total total = setup.common().total;
        SharedLimit.Terms terms = total == null ? null : total.terms();
        if (terms != null && terms.failure() != null) {
            goals.refuseThoseThatNeedItems(setup.refusals().limitFailed(terms.failure()));
        } else if (terms != null && terms.pending()) {
            timers.lookAgainAtOnce(time.now());
        }
        return terms == null || !terms.pending();
    }

    /** Others need their places more than this partition needs its {@code min}. */
    private boolean getsNoMore() {
        return calls.wanted(Step.CREATE) == 0 && capacity.isRefused();
    }

    Goal clear(Consumer<Goal> whenEnded) {
        List<FactoryCall<T>> destructions = supply.isClosed() ? new ArrayList<>() : supply.retireAll();
        growth.retrySoon();
        BooleanSupplier isDone = () -> haveEnded(destructions) && (supply.spare() >= 0 || getsNoMore());
        return new Goal("clear to finish", isDone, true, time.now(), setup.rules().leaseTimeout, whenEnded);
    }

    private static boolean haveEnded(List<? extends FactoryCall<?>> calls) {
        while (!calls.isEmpty() && calls.get(calls.size() - 1).hasEnded()) {
            calls.remove(calls.size() - 1);
        }
        return calls.isEmpty();
    }

    Goal drain(Consumer<Goal> whenEnded) {
        return new Goal("the last old item", places.retiredAreGone(), false, time.now(), Time.NEVER, whenEnded);
    }

    Goal empty(long timeout, Consumer<Goal> whenEnded) {
        Common<T> common = setup.common();
        // A pool that has been resumed is not going to empty.
        BooleanSupplier isOver = () -> places.taken() == 0 || !(common.closing || common.suspended);
        return new Goal("the last item", isOver, false, time.now(), timeout, whenEnded);
    }

    Goal finishDestroying(long timeout, Consumer<Goal> whenEnded) {
        return new Goal("destroy", () -> calls.wanted(Step.DESTROY) == 0, false, time.now(), timeout, whenEnded);
    }
}
