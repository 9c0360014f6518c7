package dev.pooled.support;

import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the wrapper that an object already has. It keeps no wrapper alive, and calls no method of a guarded object. */
@SuppressWarnings("ReferenceEquality")
final class GuardedIndex {
    private static final int FIRST_SWEEP = 64;

    private final Map<Key, WeakReference<Guarded<?>>> wrappers = new HashMap<>();
    private int addsUntilSweep = FIRST_SWEEP;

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

    synchronized @Nullable Guarded<?> find(Guarded<?> candidate) {
        WeakReference<Guarded<?>> known = wrappers.get(Key.of(candidate));
        return known == null ? null : live(known);
    }

    /** Returns the wrapper that the candidate's target has already, or else the candidate, which it then knows. */
    synchronized Guarded<?> add(Guarded<?> candidate) {
        Guarded<?> known = find(candidate);
        if (known != null) {
            return known;
        }
        wrappers.put(Key.of(candidate), new WeakReference<>(candidate));
        addsUntilSweep--;
        return candidate;
    }

    synchronized boolean isSweepDue() {
        return addsUntilSweep <= 0;
    }

    /** Drops those that are forgotten, and those whose wrapper nobody has any more. */
    synchronized void sweep() {
        wrappers.values().removeIf(known -> live(known) == null);
        addsUntilSweep = Math.max(FIRST_SWEEP, wrappers.size());
    }

    private static @Nullable Guarded<?> live(WeakReference<Guarded<?>> known) {
        Guarded<?> wrapper = known.get();
        return wrapper == null || wrapper.isForgotten() ? null : wrapper;
    }
}
