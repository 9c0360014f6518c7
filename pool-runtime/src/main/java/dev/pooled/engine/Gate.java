package dev.pooled.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * What the fast path must know of the slow one. It is written under the pool's lock, and only when something changes.
 *
 * <p>A release publishes its slot and then reads the gate. The slow path writes the gate and then looks for idle slots.
 * Both use volatile accesses, so at least one sees the other, and no item idles while a caller sleeps.
 */
final class Gate {
    /** Somebody waits, or the pool is above max, or it is closed. */
    private static final int CONTENDED = 1;
    /** A lease involves more than taking a slot: a check, an age limit, a listener or a leak trace. */
    private static final int ELABORATE = 2;

    private static final VarHandle FLAGS = Handles.of(MethodHandles.lookup(), "flags", int.class);

    private volatile int flags;
    private volatile @Nullable ThreadWaiter<?> overtakable;

    /** A plain read: a lease that misses a change is concurrent with it, and may count as having come first. */
    boolean isOpen() {
        return (int) FLAGS.get(this) == 0;
    }

    boolean isContended() {
        return (flags & CONTENDED) != 0;
    }

    /** The first waiter, if newcomers may pass it while it is young. */
    @Nullable
    ThreadWaiter<?> overtakable() {
        return overtakable;
    }

    void setContended(boolean contended, @Nullable ThreadWaiter<?> first) {
        if (overtakable != first) {
            overtakable = first;
        }
        set(CONTENDED, contended);
    }

    void setElaborate(boolean elaborate) {
        set(ELABORATE, elaborate);
    }

    private void set(int flag, boolean on) {
        int before = flags;
        int after = on ? before | flag : before & ~flag;
        if (after != before) {
            flags = after;
        }
    }
}
