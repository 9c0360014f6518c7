package dev.pooled.jdbc;

import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The pool options of a {@link PooledDataSource}, as bean properties for frameworks to bind. Durations are text, such as
 * {@code 500ms}, {@code 30s} or {@code none}. A bad value is an {@link IllegalArgumentException}, and any change after the
 * pool has started an {@link IllegalStateException}.
 */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public abstract class PoolSettings {
    private final List<Consumer<? super PoolBuilder<?>>> changes = new CopyOnWriteArrayList<>();
    private final Map<String, String> fromSetters = new ConcurrentHashMap<>();
    private volatile @Nullable String name;

    PoolSettings() {}

    /** Says whether the pool has started, after which only {@code reconfigure} changes its options. */
    public abstract boolean isStarted();

    /** Sets anything that a builder takes. It runs when the pool starts, in order with the setters, and may run twice. */
    public void configurePool(Consumer<? super PoolBuilder<?>> customizer) {
        add("its options", Objects.requireNonNull(customizer, "customizer"));
    }

    /** Like {@link #configurePool}, but runs before the setters and the other callbacks, which therefore override it. */
    public void configurePoolDefaults(Consumer<? super PoolBuilder<?>> customizer) {
        requireNotStarted("its defaults");
        changes.add(0, Objects.requireNonNull(customizer, "customizer"));
    }

    /** Returns the options that the setters have been given, as text and by name. It knows nothing of the callbacks. */
    public Map<String, String> optionsFromSetters() {
        return Map.copyOf(fromSetters);
    }

    /** Returns what {@link #setName} was given, if anything. */
    public @Nullable String getName() {
        return name;
    }

    /** Names the pool in messages and metrics, unless a callback gives it another name. */
    public void setName(String name) {
        Pool.builder(Object::new).name(name);
        requireNotStarted("name");
        this.name = name;
    }

    // Written by OptionMembers from the table in Option. Do not edit.

    /** Connections created and prepared at start, and kept. Leased ones count. Default: 0. */
    public void setMin(int min) {
        setOption("min", min);
    }

    /** The most connections that ever exist at once. Default: 10. */
    public void setMax(int max) {
        setOption("max", max);
    }

    /** The bound on {@code getConnection}. Default: 30s. */
    public void setLeaseTimeout(String leaseTimeout) {
        setOption("leaseTimeout", leaseTimeout);
    }

    /** The bound on one check, and on one reset. Default: 10s. */
    public void setPreparationTimeout(String preparationTimeout) {
        setOption("preparationTimeout", preparationTimeout);
    }

    /** The bound on opening one connection, and on closing one. Default: 20s. */
    public void setCreationTimeout(String creationTimeout) {
        setOption("creationTimeout", creationTimeout);
    }

    /** A connection idle this long is destroyed, and never lent. One within {@code min} is replaced. Default: none. */
    public void setIdleTimeout(String idleTimeout) {
        setOption("idleTimeout", idleTimeout);
    }

    /** The age by which a connection is replaced. Default: 30m. */
    public void setMaxLifetime(String maxLifetime) {
        setOption("maxLifetime", maxLifetime);
    }

    /** Number of leases after which a connection is retired. Default: none. */
    public void setMaxUses(String maxUses) {
        setOption("maxUses", maxUses);
    }

    /** How often idle connections are checked. Default: 2m. */
    public void setKeepAlive(String keepAlive) {
        setOption("keepAlive", keepAlive);
    }

    /** A connection whose last passed check is this recent is lent without another. Default: 500ms. */
    public void setSkipReadyCheckWithin(String skipReadyCheckWithin) {
        setOption("skipReadyCheckWithin", skipReadyCheckWithin);
    }

    /** Whether the caller runs the check itself, so that it may overrun {@code leaseTimeout}. Default: false. */
    public void setInlineReadyCheck(boolean inlineReadyCheck) {
        setOption("inlineReadyCheck", inlineReadyCheck);
    }

    /** Callers that may wait beyond those whose connection is on its way. Further ones fail at once. Default: none. */
    public void setMaxWaiters(String maxWaiters) {
        setOption("maxWaiters", maxWaiters);
    }

    /** Connections that may be opening at once. Default: 3. */
    public void setMaxConcurrentCreates(int maxConcurrentCreates) {
        setOption("maxConcurrentCreates", maxConcurrentCreates);
    }

    /** Whether callers are served in arrival order, with only nested leases going first. Default: false. */
    public void setFair(boolean fair) {
        setOption("fair", fair);
    }

    /** Whether the pool finds how many leases at once serve best, up to {@code max}. Default: false. */
    public void setAutoSize(boolean autoSize) {
        setOption("autoSize", autoSize);
    }

    /** A lease held this long is logged with the stack that took it. Default: none. */
    public void setLeakThreshold(String leakThreshold) {
        setOption("leakThreshold", leakThreshold);
    }

    /** A lease held this long is taken back, and its holder is logged. Default: none. */
    public void setMaxLeaseTime(String maxLeaseTime) {
        setOption("maxLeaseTime", maxLeaseTime);
    }

    /** Whether start-up waits for {@code min} connections and fails if one cannot be made. Default: true. */
    public void setFailFast(boolean failFast) {
        setOption("failFast", failFast);
    }

    /** How long {@code close} waits for holders. Default: 5s. */
    public void setCloseTimeout(String closeTimeout) {
        setOption("closeTimeout", closeTimeout);
    }

    // End of what OptionMembers writes.

    private void setOption(String option, Object value) {
        Map<String, String> setting =
                Map.of(option, Objects.requireNonNull(value, option).toString());
        addChecked(option, builder -> builder.configure(setting, ""));
        fromSetters.putAll(setting);
    }

    private void addChecked(String what, Consumer<PoolBuilder<?>> change) {
        // Tried at once, so that a bad value fails in its own setter.
        change.accept(Pool.builder(Object::new));
        add(what, change);
    }

    private void add(String what, Consumer<? super PoolBuilder<?>> change) {
        requireNotStarted(what);
        changes.add(change);
    }

    private void requireNotStarted(String what) {
        if (isStarted()) {
            throw new IllegalStateException(
                    "The pool has started, so it is too late to set " + what
                            + ". Set options before the first use, or in the constructor's callback. For a running pool, there is reconfigure");
        }
    }

    /** Sets the defaults for a database, and then the user's options. */
    void applyTo(PoolBuilder<?> builder) {
        builder.max(10)
                // So that a burst of callers with a wrong password locks no account.
                .maxConcurrentCreates(3)
                .skipReadyCheckWithin(Duration.ofMillis(500))
                .maxLifetime(Duration.ofMinutes(30))
                .keepAlive(Duration.ofMinutes(2));
        String given = name;
        if (given != null) {
            builder.name(given);
        }
        for (Consumer<? super PoolBuilder<?>> change : changes) {
            change.accept(builder);
        }
    }
}
