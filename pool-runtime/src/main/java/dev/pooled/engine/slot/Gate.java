package dev.pooled.engine.slot;

import dev.pooled.internal.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * What the fast path must know of the slow one. It is written only when something changes.
 *
 * <p>A release publishes its slot and then reads the gate. The slow path writes the gate and then looks for idle slots.
 * Both use volatile accesses, so at least one sees the other, and no item idles while a caller sleeps, unless
 * a check is under way for that caller.
 *
 * @param <W> a waiter that newcomers may pass
 */
public final class Gate<W> {
    /** Somebody waits for an item to come back, or the pool is above max, or it is closed. */
    private static final int CONTENDED = 1;

    /** A lease involves more than taking a slot: a check, an age limit, a listener or a leak trace. */
    private static final int EXTRA_STEPS = 2;

    private static final VarHandle FLAGS = Handles.of(MethodHandles.lookup(), "flags", int.class);

    private volatile int flags;
    private volatile @Nullable W overtakable;

    /** A plain read: a lease that misses a change is concurrent with it, and may count as having come first. */
    public boolean isOpen() {
        return (int) FLAGS.get(this) == 0;
    }

    public boolean isContended() {
        return (flags & CONTENDED) != 0;
    }

    /** The first waiter, if newcomers may pass it for a while. */
    public @Nullable W overtakable() {
        return overtakable;
    }

    /** For one thread at a time. */
    @SuppressWarnings("ReferenceEquality")
    public void setContended(boolean contended, @Nullable W first) {
        if (overtakable != first) {
            overtakable = first;
        }
        set(CONTENDED, contended);
    }

    /** For one thread at a time. */
    public void setExtraSteps(boolean needed) {
        set(EXTRA_STEPS, needed);
    }

    private void set(int flag, boolean on) {
        if (((flags & flag) != 0) != on) {
            int unused = (int) FLAGS.getAndBitwiseXor(this, flag);
        }
    }
}
