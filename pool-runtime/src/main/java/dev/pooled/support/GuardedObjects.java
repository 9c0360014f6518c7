package dev.pooled.support;

import dev.pooled.engine.SlotLease;
import dev.pooled.internal.Log;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The guarded objects of one lease. It finds the wrapper that an object already has, and closes what is open at release.
 * A long lease keeps only what is open or still in use. No method of a guarded object is called under the lock.
 */
@SuppressWarnings("ReferenceEquality")
final class GuardedObjects {
    /** Few leases have more open at once, and looking through these is cheaper than an identity hash. */
    private static final int RECENT = 8;

    private static final int FIRST_SWEEP = 64;

    final SlotLease<?> lease;

    /** The closeable ones, oldest first. Some may have been closed and forgotten since. */
    private final ArrayList<Guarded<?>> open = new ArrayList<>(4);
    /** Every one that is not among the {@link #RECENT} newest of {@link #open}. */
    private @Nullable Map<Key, WeakReference<Guarded<?>>> index;

    private int sweepAt = FIRST_SWEEP;
    private boolean ended;

    /** The wrapper's class counts, because one object may be handed out as two unrelated interfaces. */
    private record Key(Object target, Class<?> wrapperClass) {
        static Key of(Guarded<?> wrapper) {
            return new Key(wrapper.target(), wrapper.getClass());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key key && key.target == target && key.wrapperClass == wrapperClass;
        }

        @Override
        public int hashCode() {
            return System.identityHashCode(target);
        }
    }

    GuardedObjects(SlotLease<?> lease) {
        this.lease = lease;
    }

    /** Returns the wrapper that the candidate's target has already, or else the candidate, which it then keeps. */
    Guarded<?> add(Guarded<?> candidate) {
        boolean late;
        boolean sweepIsDue = false;
        synchronized (this) {
            dropForgottenNewest();
            Guarded<?> known = find(candidate);
            if (known != null) {
                return known;
            }
            late = ended;
            if (!late) {
                keep(candidate);
                sweepIsDue = size() >= sweepAt;
            }
        }
        if (late) {
            closeLate(candidate);
        } else if (sweepIsDue) {
            sweep(candidate);
        }
        return candidate;
    }

    synchronized boolean hasOpen() {
        dropForgottenNewest();
        return !open.isEmpty();
    }

    /** Closes what is still open, and then releases the item. Only the first call does anything. */
    void release() {
        boolean anyOpen;
        synchronized (this) {
            if (ended) {
                return;
            }
            dropForgottenNewest();
            anyOpen = !open.isEmpty();
            index = null;
            ended = true;
        }
        try {
            if (anyOpen && lease.isHeld()) {
                closeLeftOpen();
            }
        } finally {
            lease.release();
        }
    }

    private void closeLeftOpen() {
        try {
            if (lease.item instanceof Interceptor<?> interceptor) {
                interceptor.closeLeftOpen(this::closeAll);
            } else {
                closeAll();
            }
        } catch (Throwable failure) {
            lease.retire();
            warn(failure);
        }
    }

    /** Closes them newest first, and goes on after a failure. */
    private void closeAll() {
        List<Guarded<?>> remaining;
        synchronized (this) {
            remaining = new ArrayList<>(open);
            open.clear();
        }
        IllegalStateException first = null;
        for (int i = remaining.size() - 1; i >= 0; i--) {
            try {
                close(remaining.get(i));
            } catch (IllegalStateException failure) {
                first = first == null ? failure : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }

    private static void close(Guarded<?> wrapper) {
        try {
            if (!wrapper.isForgotten() && wrapper.isGuardedTargetCloseable() && !wrapper.reportsClosed()) {
                ((AutoCloseable) wrapper.target()).close();
            }
        } catch (Throwable failure) {
            if (failure instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new IllegalStateException("A " + wrapper.target().getClass().getName() + " failed to close", failure);
        }
    }

    private static void closeLate(Guarded<?> wrapper) {
        try {
            close(wrapper);
        } catch (IllegalStateException failure) {
            warn(failure);
        }
    }

    private static void warn(Throwable failure) {
        Log.write(System.Logger.Level.WARNING, "What a client left open could not be closed", failure);
    }

    /** Most objects are closed newest first, so this keeps the list short without a lock in their {@code close()}. */
    private void dropForgottenNewest() {
        for (int last = open.size() - 1; last >= 0 && open.get(last).isForgotten(); last--) {
            open.remove(last);
        }
    }

    private @Nullable Guarded<?> find(Guarded<?> candidate) {
        for (int i = Math.max(0, open.size() - RECENT); i < open.size(); i++) {
            Guarded<?> known = open.get(i);
            if (known.target() == candidate.target()
                    && known.getClass() == candidate.getClass()
                    && !known.isForgotten()) {
                return known;
            }
        }
        WeakReference<Guarded<?>> indexed = index == null ? null : index.get(Key.of(candidate));
        return indexed == null ? null : live(indexed);
    }

    private void keep(Guarded<?> wrapper) {
        if (!wrapper.isGuardedTargetCloseable()) {
            addToIndex(wrapper);
            return;
        }
        open.add(wrapper);
        if (open.size() > RECENT) {
            addToIndex(open.get(open.size() - 1 - RECENT));
        }
    }

    private void addToIndex(Guarded<?> wrapper) {
        if (index == null) {
            index = new HashMap<>();
        }
        index.put(Key.of(wrapper), new WeakReference<>(wrapper));
    }

    /** Drops those that were closed behind their wrapper's back, and those whose wrapper nobody has any more. */
    private void sweep(Guarded<?> newest) {
        List<Guarded<?>> closed;
        synchronized (this) {
            closed = new ArrayList<>(open);
        }
        closed.removeIf(wrapper -> wrapper == newest || wrapper.isForgotten() || !wrapper.reportsClosed());
        synchronized (this) {
            closed.forEach(Guarded::markForgotten);
            open.removeIf(Guarded::isForgotten);
            if (index != null) {
                index.values().removeIf(indexed -> live(indexed) == null);
            }
            sweepAt = Math.max(FIRST_SWEEP, 2 * size());
        }
    }

    private int size() {
        return open.size() + (index == null ? 0 : index.size());
    }

    private static @Nullable Guarded<?> live(WeakReference<Guarded<?>> indexed) {
        Guarded<?> wrapper = indexed.get();
        return wrapper == null || wrapper.isForgotten() ? null : wrapper;
    }
}
