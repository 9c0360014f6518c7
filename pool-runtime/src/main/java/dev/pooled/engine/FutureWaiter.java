package dev.pooled.engine;

import dev.pooled.PoolException;
import dev.pooled.engine.core.Grant;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.Refusal;
import dev.pooled.engine.core.Waiter;
import dev.pooled.engine.event.Events;
import dev.pooled.engine.slot.Damage;
import dev.pooled.internal.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A waiting future. Running it completes the future with the outcome, and running it again is harmless.
 *
 * <p>The pool and the user race to complete it, and one compare-and-set on the verdict decides. If the user wins, the
 * waiter leaves the queue or its item goes back. If the pool wins, the user's own call carries out the pool's verdict,
 * so a {@code cancel} that returns false leaves a finished future.
 */
final class FutureWaiter<T, R> extends Waiter<T> implements Runnable {
    record Tools<T>(Group<T> group, Releaser<T> releaser, Deliveries deliveries, Events events, Damage damage) {}

    private static final VarHandle VERDICT = Handles.of(MethodHandles.lookup(), "verdict", Runnable.class);

    @SuppressWarnings("UnnecessaryLambda") // A verdict that leaves nothing to carry out.
    private static final Runnable ABANDONED = () -> {};

    final LeaseFuture<R> future = new LeaseFuture<>(this);

    private final Function<? super SlotLease<T>, R> wrap;
    private final Tools<T> tools;
    private volatile @Nullable Runnable verdict;

    FutureWaiter(
            long since,
            long deadline,
            @Nullable Throwable trace,
            Function<? super SlotLease<T>, R> wrap,
            Tools<T> tools) {
        super(since, deadline, trace);
        this.wrap = wrap;
        this.tools = tools;
    }

    @Override
    protected void perform(boolean mayUseExecutor) {
        if (refusal == null) {
            tools.deliveries().deliver(this, mayUseExecutor);
        } else {
            tools.deliveries().deliverNotice(this);
        }
    }

    @Override
    protected boolean dependsOnExecutor() {
        return tools.deliveries().usesExecutor() && !future.isDone();
    }

    @Override
    protected void bypassExecutor() {
        tools.deliveries().deliverOnWorker(this);
    }

    @Override
    public void run() {
        Refusal refused = refusal;
        if (verdict == null && refused == null) {
            succeed(Objects.requireNonNull(grant));
        } else if (verdict == null && refused != null) {
            fail(refused.toException());
        }
        Objects.requireNonNull(verdict).run();
    }

    private void succeed(Grant<T> granted) {
        SlotLease<T> lease = new SlotLease<>(tools.releaser(), granted.place, granted.turn, granted.item);
        R value = wrap.apply(lease);
        if (decide(() -> {
            if (!future.succeed(value)) {
                lease.release();
            }
        })) {
            tools.events().countUndelivered(-1);
            tools.events().leaseGranted(since);
        }
    }

    private void fail(PoolException failure) {
        if (decide(() -> future.fail(failure))) {
            var unused = tools.events().leaseFailed(failure);
        }
    }

    private boolean decide(Runnable outcome) {
        return VERDICT.compareAndSet(this, (Runnable) null, outcome);
    }

    /** Called before the user completes the future themselves. */
    void abandon() {
        Damage damage = tools.damage();
        if (!decide(ABANDONED)) {
            Objects.requireNonNull(verdict).run();
            return;
        }
        try {
            tools.group().abandon(this);
        } catch (Error cutShort) {
            gone = true;
            Grant<T> granted = grant;
            if (granted != null && granted.turn > granted.place.dropped) {
                granted.place.dropped = granted.turn;
            }
            damage.found = true;
        }
    }
}
