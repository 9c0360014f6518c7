package dev.pooled.engine.core;

import dev.pooled.engine.exec.Time;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A state of the whole pool that somebody waits for: started, refilled after a clear, or empty after a close. */
public final class Goal extends Deferred {
    /** What is waited for, as messages say it. */
    public final String name;

    public final long deadline;

    final long since;

    /** Asked under the pool's lock. */
    final BooleanSupplier isReached;

    /** Whether it needs new items, and so fails when one cannot be made or the pool closes. */
    final boolean needsItems;

    /** False until the call that adds it returns. An end before that needs no telling: the caller looks. */
    boolean waiting;

    private final Consumer<Goal> whenEnded;
    private volatile @Nullable Refusal refusal;
    private volatile boolean ended;

    Goal(String name, BooleanSupplier isReached, boolean needsItems, long now, long timeout, Consumer<Goal> whenEnded) {
        this.name = name;
        this.isReached = isReached;
        this.needsItems = needsItems;
        this.since = now;
        this.deadline = Time.after(now, timeout);
        this.whenEnded = whenEnded;
    }

    public boolean hasEnded() {
        return ended;
    }

    /** Why a goal that has ended was not reached. */
    public Optional<Refusal> refusal() {
        return Optional.ofNullable(refusal);
    }

    void reach() {
        ended = true;
    }

    void refuse(Refusal why) {
        refusal = why;
        ended = true;
    }

    @Override
    protected void perform(boolean mayUseExecutor) {
        whenEnded.accept(this);
    }
}
