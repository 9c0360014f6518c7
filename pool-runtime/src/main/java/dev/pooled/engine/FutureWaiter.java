package dev.pooled.engine;

import dev.pooled.PoolException;
import dev.pooled.engine.core.Grant;
import dev.pooled.engine.core.Refusal;
import dev.pooled.engine.core.Waiter;
import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.Damage;
import dev.pooled.internal.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A caller who waits without a thread. Running it gives them their outcome, and running it again is harmless.
 *
 * <p>The pool and the caller race to end the wait, and one compare-and-set on the verdict decides. If the caller wins,
 * the waiter leaves the queue or its item goes back.
 */
abstract class FutureWaiter<T> extends Waiter<T> implements Runnable {

    private static final VarHandle VERDICT = Handles.of(MethodHandles.lookup(), "verdict", Runnable.class);

    @SuppressWarnings("UnnecessaryLambda") // A verdict that leaves nothing to carry out.
    private static final Runnable ABANDONED = () -> {};

    final Releaser<T> releaser;

    /**
     * The caller, while it may run hooks itself, after which it takes its own outcome. Another thread that ran its work
     * could block on the class or lock that it holds. Only that caller can find itself here, so a stale read is harmless.
     */
    @Nullable
    Thread helper;

    private volatile @Nullable Runnable verdict;

    FutureWaiter(long since, long timeout, Releaser<T> releaser) {
        super(since, Time.after(since, timeout), releaser.partition.pool.rules.traceCaller(), true);
        this.releaser = releaser;
    }

    /** Returns what gives the caller their lease. It is run only if the pool wins, and perhaps more than once. */
    abstract Runnable onGrant(Grant<T> granted);

    abstract void onFailure(PoolException failure);

    /** Whether the caller has their outcome, or wants none. */
    abstract boolean isServed();

    @Override
    @SuppressWarnings("ReferenceEquality")
    protected final void perform(boolean mayUseExecutor) {
        if (helper == Thread.currentThread()) {
            return;
        }
        if (refusal == null) {
            releaser.deliveries().deliver(this, mayUseExecutor);
        } else {
            releaser.deliveries().deliverNotice(this);
        }
    }

    @Override
    protected final boolean dependsOnExecutor() {
        return releaser.deliveries().usesExecutor() && !isServed();
    }

    @Override
    protected final void bypassExecutor() {
        releaser.deliveries().deliverOnWorker(this);
    }

    @Override
    public void run() {
        Refusal refused = refusal;
        if (verdict == null && refused != null) {
            PoolException failure = refused.toException();
            if (decide(() -> onFailure(failure))) {
                var unused = releaser.events.leaseFailed(failure);
            }
        } else if (verdict == null && decide(onGrant(Objects.requireNonNull(grant)))) {
            Objects.requireNonNull(grant).place.countDelivery();
            releaser.events.leaseGranted(since);
        }
        carryOutVerdict();
    }

    final void carryOutVerdict() {
        Objects.requireNonNull(verdict).run();
    }

    private boolean decide(Runnable outcome) {
        return VERDICT.compareAndSet(this, (Runnable) null, outcome);
    }

    /** Ends the wait for a caller who no longer wants an item. Returns false if it had ended already. */
    final boolean abandon() {
        Damage damage = releaser.partition.damage;
        if (!decide(ABANDONED)) {
            return false;
        }
        try {
            releaser.partition.abandon(this);
        } catch (Error cutShort) {
            gone = true;
            Grant<T> granted = grant;
            if (granted != null && granted.turn > granted.place.dropped) {
                granted.place.dropped = granted.turn;
            }
            damage.found = true;
        }
        return true;
    }
}
