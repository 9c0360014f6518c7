package dev.pooled;

import static dev.pooled.option.OptionText.quote;

import dev.pooled.option.KnownKeys;
import dev.pooled.option.Option;
import dev.pooled.option.OptionKeys;
import dev.pooled.support.GeneratedBase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Function;

/**
 * A set of pools that can be looked up by name and closed together. It is an ordinary object, safe for any thread.
 *
 * <p>A failed look-up is an {@link IllegalArgumentException} that lists the pools there are.
 */
public final class PoolRegistry implements AutoCloseable {
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private boolean closed;

    /** Makes an empty registry. */
    public PoolRegistry() {}

    /**
     * Adds a pool and returns it. A generated pool knows its item type. A hand-built one counts as a pool of
     * {@code Object}, so prefer {@link #register(Pool, Class)} for it.
     *
     * @throws IllegalArgumentException if an open pool with the same id is here; the new pool is left open
     * @throws IllegalStateException if the registry is closed
     */
    public <P extends Pool<?>> P register(P pool) {
        add(new Entry(pool, itemTypeOf(pool)));
        return pool;
    }

    /** Like {@link #register(Pool)}, for a keyed pool. */
    public <P extends KeyedPool<?, ?>> P register(P pool) {
        add(new Entry(pool, itemTypeOf(pool)));
        return pool;
    }

    private static Class<?> itemTypeOf(ManagedPool pool) {
        return pool instanceof GeneratedBase generated ? generated.itemType() : Object.class;
    }

    /** Like {@link #register(Pool)}, for a pool from {@link KeyedPool#builder}. */
    public <K, T> KeyedPool<K, T> register(KeyedPool<K, T> pool, Class<? super T> itemType) {
        add(new Entry(pool, Objects.requireNonNull(itemType, "itemType")));
        return pool;
    }

    /** Like {@link #register(Pool)}, for a pool from {@link Pool#builder}. */
    public <T> Pool<T> register(Pool<T> pool, Class<? super T> itemType) {
        add(new Entry(pool, Objects.requireNonNull(itemType, "itemType")));
        return pool;
    }

    private synchronized void add(Entry entry) {
        String id = entry.pool.id();
        if (closed) {
            throw new IllegalStateException("Cannot register pool " + id + ": the registry is closed");
        }
        Entry other = entries.get(id);
        if (other != null && !other.pool.isClosed()) {
            throw new IllegalArgumentException("A pool with the id " + id
                    + " is already registered. Set name, in @Pooled or on the builder, to tell the two apart");
        }
        entries.put(id, entry);
    }

    /**
     * Finds a pool of this item type, or else of a subtype.
     *
     * @param name the pool's name ({@code ReadPool}; empty for an unnamed pool), its id
     *     ({@code ReadPool.MailTransport}) or its key ({@code ReadPool.MailTransport.pool})
     */
    @SuppressWarnings("unchecked") // The item type is checked, and a pool only ever hands items out.
    public <T> Pool<T> get(String name, Class<T> itemType) {
        return (Pool<T>) only(named(name), Pool.class, itemType, " named " + quote(name));
    }

    /** Finds the only pool without keys of this item type, or else of a subtype. */
    @SuppressWarnings("unchecked") // As above.
    public <T> Pool<T> get(Class<T> itemType) {
        return (Pool<T>) only(snapshot(), Pool.class, itemType, "");
    }

    /** Like {@link #get(String, Class)}, for a keyed pool. Its key type is not checked, so it must be the caller's. */
    @SuppressWarnings("unchecked") // As above.
    public <K, T> KeyedPool<K, T> getKeyed(String name, Class<T> itemType) {
        return (KeyedPool<K, T>) only(named(name), KeyedPool.class, itemType, " named " + quote(name));
    }

    private List<Entry> named(String name) {
        return snapshot().stream().filter(entry -> entry.answersTo(name)).toList();
    }

    private ManagedPool only(List<Entry> named, Class<?> kind, Class<?> itemType, String description) {
        List<Entry> fitting = named.stream()
                .filter(entry -> kind.isInstance(entry.pool) && itemType.isAssignableFrom(entry.itemType))
                .toList();
        List<Entry> exact =
                fitting.stream().filter(entry -> entry.itemType == itemType).toList();
        List<Entry> found = exact.isEmpty() ? fitting : exact;
        if (found.size() == 1) {
            return found.get(0).pool;
        }
        String keyed = kind == KeyedPool.class ? " keyed" : "";
        String wanted = " of " + itemType.getTypeName() + description;
        throw new IllegalArgumentException(
                found.isEmpty()
                        ? "There is no" + keyed + " pool" + wanted + ". The pools are " + snapshot()
                        : "There are several" + keyed + " pools" + wanted + ". Ask for one by its id: " + found);
    }

    /**
     * Refuses settings for a pool that is not here. {@link PoolBuilder#configure(Map)} must pass over a mistyped id,
     * which could be another pool's. So call this with the same settings once every pool is registered. It checks the
     * keys that start with {@code pooled}, and changes no pool.
     *
     * @throws IllegalArgumentException naming a key that sets no option of any pool here, and the nearest that does
     */
    public void checkSettings(Map<String, String> settings) {
        checkKeys(settings.keySet());
    }

    /** Like {@link #checkSettings(Map)}. The properties' defaults count too. */
    public void checkSettings(Properties settings) {
        List<Object> keys = new ArrayList<>(settings.keySet());
        keys.addAll(settings.stringPropertyNames());
        checkKeys(keys);
    }

    private void checkKeys(Collection<?> keys) {
        new KnownKeys(all().stream().map(pool -> OptionKeys.forPool(pool.id())).toList())
                .check(keys.stream().map(String::valueOf).toList());
    }

    /** Returns the pools without keys, in the order of registration. */
    public List<Pool<?>> pools() {
        return all().stream()
                .filter(Pool.class::isInstance)
                .<Pool<?>>map(pool -> (Pool<?>) pool)
                .toList();
    }

    /** Returns all pools, with keys or without, in the order of registration. */
    public List<ManagedPool> all() {
        return snapshot().stream().map(entry -> entry.pool).toList();
    }

    private synchronized List<Entry> snapshot() {
        return List.copyOf(entries.values());
    }

    /** Closes all pools at once. Their {@code closeTimeout}s run side by side, so it returns by the longest. A second call does nothing. */
    @Override
    public void close() {
        closeAll(pool -> pool.options().closeTimeout());
    }

    /** Closes all pools at once and returns by the timeout. Items released later are still destroyed. */
    public void close(Duration timeout) {
        Option.CLOSE_TIMEOUT.check(timeout);
        closeAll(pool -> timeout);
    }

    private void closeAll(Function<ManagedPool, Duration> timeouts) {
        long start = System.nanoTime();
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
        }
        List<ManagedPool> pools = all();
        for (ManagedPool pool : pools) {
            var unused = pool.closeAsync();
        }
        for (ManagedPool pool : pools) {
            Duration left = timeouts.apply(pool).minusNanos(System.nanoTime() - start);
            pool.closeWithin(left.isNegative() ? Duration.ZERO : left);
        }
    }

    private static final class Entry {
        final ManagedPool pool;
        final Class<?> itemType;

        Entry(ManagedPool pool, Class<?> itemType) {
            this.pool = pool;
            this.itemType = itemType;
        }

        boolean answersTo(String name) {
            String id = pool.id();
            // A hand-built pool's id is its name alone, yet its key has the same form as a generated pool's.
            return name.equals(pool.options().name())
                    || name.equals(id)
                    || name.equals(id + ".pool")
                    || name.equals(pool.options().name() + "." + itemType.getSimpleName() + ".pool");
        }

        @Override
        public String toString() {
            return pool.id() + " (" + itemType.getTypeName() + (pool instanceof KeyedPool ? ", keyed)" : ")");
        }
    }
}
