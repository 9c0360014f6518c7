package dev.pooled.support;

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

    /** The closeable ones, oldest first. */
    private @Nullable List<Guarded<?>> open;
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

    /** Returns the wrapper that the candidate's target has already, or else the candidate, which it then keeps. */
    Guarded<?> add(Guarded<?> candidate) {
        boolean late;
        boolean sweepIsDue = false;
        synchronized (this) {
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
            close(candidate);
        } else if (sweepIsDue) {
            sweep(candidate);
        }
        return candidate;
    }

    /** Drops one that its user has closed. A cache that hands its target out again gets a new wrapper. */
    synchronized void forget(Guarded<?> wrapper) {
        wrapper.markForgotten();
        if (open == null) {
            return;
        }
        for (int i = open.size() - 1; i >= 0; i--) {
            if (open.get(i) == wrapper) {
                open.remove(i);
                return;
            }
        }
    }

    synchronized boolean hasOpen() {
        return open != null && !open.isEmpty();
    }

    /** Closes what is still open, newest first. Returns false if one of them failed to close. */
    boolean closeAll() {
        List<Guarded<?>> remaining;
        synchronized (this) {
            ended = true;
            remaining = open;
            open = null;
            index = null;
        }
        boolean clean = true;
        if (remaining != null) {
            for (int i = remaining.size() - 1; i >= 0; i--) {
                clean &= close(remaining.get(i));
            }
        }
        return clean;
    }

    private static boolean close(Guarded<?> wrapper) {
        try {
            if (wrapper.target() instanceof AutoCloseable closeable && !wrapper.reportsClosed()) {
                closeable.close();
            }
            return true;
        } catch (Throwable failure) {
            if (failure instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            String message = "A " + wrapper.target().getClass().getName() + " that a client left open failed to close";
            Log.write(System.Logger.Level.WARNING, message, failure);
            return false;
        }
    }

    private @Nullable Guarded<?> find(Guarded<?> candidate) {
        if (open != null) {
            for (int i = Math.max(0, open.size() - RECENT); i < open.size(); i++) {
                Guarded<?> known = open.get(i);
                if (known.target() == candidate.target() && known.getClass() == candidate.getClass()) {
                    return known;
                }
            }
        }
        WeakReference<Guarded<?>> indexed = index == null ? null : index.get(Key.of(candidate));
        return indexed == null ? null : live(indexed);
    }

    private void keep(Guarded<?> wrapper) {
        if (!(wrapper.target() instanceof AutoCloseable)) {
            addToIndex(wrapper);
            return;
        }
        if (open == null) {
            open = new ArrayList<>(4);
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
            closed = open == null ? new ArrayList<>() : new ArrayList<>(open);
        }
        closed.removeIf(wrapper -> wrapper == newest || !wrapper.reportsClosed());
        synchronized (this) {
            closed.forEach(Guarded::markForgotten);
            if (open != null) {
                open.removeIf(Guarded::isForgotten);
            }
            if (index != null) {
                index.values().removeIf(indexed -> live(indexed) == null);
            }
            sweepAt = Math.max(FIRST_SWEEP, 2 * size());
        }
    }

    private int size() {
        return (open == null ? 0 : open.size()) + (index == null ? 0 : index.size());
    }

    private static @Nullable Guarded<?> live(WeakReference<Guarded<?>> indexed) {
        Guarded<?> wrapper = indexed.get();
        return wrapper == null || wrapper.isForgotten() ? null : wrapper;
    }
}
