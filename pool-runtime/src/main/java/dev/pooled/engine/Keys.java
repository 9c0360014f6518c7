package dev.pooled.engine;

import dev.pooled.PoolException;
import dev.pooled.engine.core.Partition;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.PoolContext;
import dev.pooled.engine.exec.Task;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.internal.Counts;
import dev.pooled.internal.Handles;
import dev.pooled.internal.Overrides;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** The keys of one pool, each with its partition. A key is added by its first caller, and leaves by itself. */
final class Keys<K, T> {
    // After this many new keys, the pool looks whether they could ever be found again.
    private static final int SUSPECT_BY_TYPE = 1_000;
    private static final int SUSPECT_BY_USE = 10_000;

    /** A key keeps its label, and each message and log line repeats it. */
    private static final int LONGEST_LABEL = 200;

    private final Wiring<T> wiring;
    private final ConcurrentHashMap<K, Lender<T>> lenders;
    private final @Nullable Function<? super K, String> label;
    private final ToIntFunction<? super K> cap;
    private final IdleSlots<Place<T>> sharedHints;
    private final AtomicLong added = new AtomicLong();

    /** Not static, which would be one more initialiser for {@link Preload} to run in pools without keys. */
    @SuppressWarnings("FieldCanBeFinal")
    private MethodHandle add = OutOfLine.method(MethodHandles.lookup(), "add", Lender.class, Object.class);

    Keys(
            Wiring<T> wiring,
            ConcurrentHashMap<K, Lender<T>> lenders,
            @Nullable Function<? super K, String> label,
            ToIntFunction<? super K> cap) {
        this.wiring = wiring;
        this.lenders = lenders;
        this.label = label;
        this.cap = cap;
        this.sharedHints = Wiring.idleSlots(wiring.pool.options);
    }

    @SuppressWarnings("unchecked") // Its own lenders.
    Lender<T> lenderOf(K key) {
        Lender<T> known = find(key);
        try {
            return known != null ? known : (Lender<T>) add.invokeExact(this, key);
        } catch (Throwable failure) {
            throw Handles.rethrow(failure);
        }
    }

    private @Nullable Lender<T> find(K key) {
        return lenders.get(Objects.requireNonNull(key, "key must not be null"));
    }

    @SuppressWarnings("UnusedMethod") // Called through its handle.
    private Lender<T> add(K key) {
        String name = label == null ? null : cut(String.valueOf(label.apply(key)));
        Lender<T> made = wiring.newLender(
                sharedHints.forOneKey(wiring.pool.rules.shrinks()), new Entry(key, capOf(key, name)), name);
        Lender<T> other = lenders.putIfAbsent(key, made);
        if (other != null) {
            return other;
        }
        wiring.lifecycle.open(made);
        long count = added.incrementAndGet();
        if (count == SUSPECT_BY_TYPE || count == SUSPECT_BY_USE) {
            Class<?> type = key.getClass();
            boolean byIdentity = !Overrides.of(key, Object.class, "equals", Object.class);
            wiring.pool.notices.submit(Task.of(() -> warnIfNeverEqual(type, byIdentity, count)));
        }
        return made;
    }

    private static String cut(String label) {
        if (label.length() <= LONGEST_LABEL) {
            return label;
        }
        int end = Character.isLowSurrogate(label.charAt(LONGEST_LABEL)) ? LONGEST_LABEL - 1 : LONGEST_LABEL;
        return label.substring(0, end) + "...";
    }

    private int capOf(K key, @Nullable String name) {
        int most;
        try {
            most = cap.applyAsInt(key);
        } catch (Exception failure) {
            throw new PoolException(
                    wiring.nameOf(name) + ": the function given to maxPerKey threw "
                            + failure.getClass().getName(),
                    failure);
        }
        if (most < 1) {
            throw new PoolException(wiring.nameOf(name)
                    + ": the function given to maxPerKey must return at least 1, but returned " + most);
        }
        return most;
    }

    private void warnIfNeverEqual(Class<?> type, boolean byIdentity, long count) {
        if (count == SUSPECT_BY_TYPE
                ? byIdentity
                : !byIdentity && type.getClassLoader() != null && count().totalLeases() <= added.get()) {
            wiring.events.warn(
                    count + " different keys have been used" + (byIdentity ? "" : ", and none of them twice")
                            + ". If some should be the same, check equals and hashCode of " + type.getTypeName(),
                    null);
        }
    }

    /** The key's partition, or none. */
    List<Partition<?>> partitionsOf(K key) {
        Lender<T> known = find(key);
        return known == null ? List.of() : List.of(known.partition);
    }

    Set<K> snapshot() {
        return Collections.unmodifiableSet(new HashSet<>(lenders.keySet()));
    }

    /** Adds up the keys' levels. The totals are the pool's own, because they outlast any key. */
    Counts count() {
        int allocated = 0;
        int available = 0;
        int leased = 0;
        int queued = 0;
        int overdue = 0;
        long chosen = 0;
        long oldestLease = 0;
        boolean anyExhausted = false;
        Optional<Throwable> failure = Optional.empty();
        for (Lender<T> lender : lenders.values()) {
            Counts key = lender.partition.count();
            allocated += key.allocated();
            available += key.available();
            leased += key.leased();
            queued += key.queued();
            overdue += key.overdueHooks();
            chosen += key.chosenSize();
            oldestLease = Math.max(oldestLease, key.oldestLeaseNanos());
            anyExhausted |= key.exhausted();
            failure = failure.isPresent() ? failure : key.creationFailure();
        }
        PoolContext<T> pool = wiring.pool;
        failure = failure.or(() -> Optional.ofNullable(pool.failureOfAnyKey));
        boolean exhausted = Objects.requireNonNull(pool.total).isExhausted(leased)
                || (anyExhausted && leased >= pool.options.max());
        pool.notePeaks(leased, queued);
        long destroyed = pool.items.destroyed();
        return new Counts(
                allocated,
                available,
                leased,
                queued,
                overdue,
                pool.leases.get(),
                pool.items.created(),
                destroyed,
                wiring.events.leaseExceptions(),
                wiring.events.preparationExceptions(),
                wiring.events.suspectedLeaks(),
                failure,
                oldestLease,
                exhausted,
                (int) Math.min(pool.options.max(), pool.options.autoSize() && chosen > 0 ? chosen : Integer.MAX_VALUE),
                pool.peakLeased.get(),
                pool.peakQueued.get());
    }

    /**
     * One key, as its partition knows it. It also stands in for the key when that is removed from the map, so that no
     * code of the user's runs under a lock or on the timer, and a key that has been changed is still found.
     */
    private final class Entry implements Partition.Key {
        private final K key;
        private final int hash;
        private final int most;

        Entry(K key, int most) {
            this.key = key;
            this.hash = key.hashCode();
            this.most = most;
        }

        @Override
        public Object value() {
            return key;
        }

        @Override
        public int cap() {
            return most;
        }

        @Override
        @SuppressWarnings({"unchecked", "ReferenceEquality"}) // The map stores nothing under it.
        public void forget() {
            lenders.computeIfPresent((K) this, (same, lender) -> lender.partition.key == this ? null : lender);
        }

        @Override
        @SuppressWarnings({"ReferenceEquality", "EqualsWrongThing"})
        public boolean equals(@Nullable Object stored) {
            return stored == key;
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
