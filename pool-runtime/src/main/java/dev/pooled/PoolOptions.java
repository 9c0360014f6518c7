package dev.pooled;

import dev.pooled.option.Option;
import dev.pooled.option.OptionKeys;
import dev.pooled.option.OptionText;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A pool's options: immutable, and valid as a whole. {@link PoolBuilder} sets them. */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public final class PoolOptions {
    /** No limit, for any duration. Its text is {@code none}. */
    public static final Duration NO_LIMIT = Option.NO_LIMIT;

    /** No limit, for a count such as {@code max} or {@code maxWaiters}. Its text is {@code none}. */
    public static final int UNLIMITED = Option.UNLIMITED;

    private static final PoolOptions DEFAULTS = fromTheTable();

    private final String name;
    private final Map<Option, Object> values;

    private PoolOptions(String name, Map<Option, Object> values) {
        this.name = name;
        this.values = values;
        Option.checkBounds(min(), max(), maxPerKey());
    }

    private static PoolOptions fromTheTable() {
        Map<Option, Object> values = new EnumMap<>(Option.class);
        for (Option option : Option.values()) {
            values.put(option, option.defaultValue());
        }
        return new PoolOptions("", values);
    }

    /** Returns the options of a pool on which nothing was set. */
    public static PoolOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Returns these options with other bounds.
     *
     * @throws IllegalArgumentException naming the bound that is not allowed
     */
    public PoolOptions withSize(int min, int max) {
        return with(name, Map.of(Option.MIN, Option.MIN.check(min), Option.MAX, Option.MAX.check(max)));
    }

    /**
     * Like {@link #withSize(int, int)}, for a keyed pool.
     *
     * @throws IllegalArgumentException naming the bound that is not allowed
     */
    public PoolOptions withSize(int min, int max, int maxPerKey) {
        return with(
                name,
                Map.of(
                        Option.MIN,
                        Option.MIN.check(min),
                        Option.MAX,
                        Option.MAX.check(max),
                        Option.MAX_PER_KEY,
                        Option.MAX_PER_KEY.check(maxPerKey)));
    }

    /**
     * Returns the options that {@link ManagedPool#reconfigure} would make of these, without changing any pool.
     *
     * @throws IllegalArgumentException as that does
     */
    public PoolOptions reconfigured(Map<String, String> settings) {
        Map<Option, Object> changes = new EnumMap<>(Option.class);
        OptionKeys.readBare(Objects.requireNonNull(settings, "settings")).forEach((option, setting) -> {
            if (option.isFixed() && !setting.value().equals(value(option))) {
                throw new IllegalArgumentException(OptionText.quote(setting.key()) + ": " + option.key()
                        + " cannot change while the pool runs, and stays " + OptionText.format(value(option)));
            }
            changes.put(option, setting.value());
        });
        return with(name, changes);
    }

    /** Returns each option's name and value as text, which {@link ManagedPool#reconfigure} reads. */
    public Map<String, String> asSettings() {
        Map<String, String> settings = new LinkedHashMap<>();
        values.forEach((option, value) -> settings.put(option.key(), OptionText.format(value)));
        return Collections.unmodifiableMap(settings);
    }

    PoolOptions with(String newName, Map<Option, Object> changes) {
        Map<Option, Object> merged = new EnumMap<>(values);
        merged.putAll(changes);
        return new PoolOptions(newName, merged);
    }

    Object value(Option option) {
        return Objects.requireNonNull(values.get(option));
    }

    /** The pool's name, or the empty string. */
    public String name() {
        return name;
    }

    // Written by OptionMembers from the table in Option. Do not edit.

    /**
     * Items created and prepared at start, and kept. Leased ones count.
     *
     * <p>In a keyed pool, they are kept for each key in use, while no other key needs their places.
     */
    public int min() {
        return (Integer) value(Option.MIN);
    }

    /**
     * The most items that ever exist at once.
     *
     * <p>In a keyed pool, it counts the items of all keys.
     */
    public int max() {
        return (Integer) value(Option.MAX);
    }

    /**
     * In a keyed pool, the most items that ever exist at once for one key.
     *
     * <p>{@code max} bounds them too.
     */
    public int maxPerKey() {
        return (Integer) value(Option.MAX_PER_KEY);
    }

    /** Bound on a whole lease call: queueing, creating, checking and preparing. */
    public Duration leaseTimeout() {
        return (Duration) value(Option.LEASE_TIMEOUT);
    }

    /** Bound on one item's {@code isReady} plus {@code prepare}, and on one {@code reset}. */
    public Duration preparationTimeout() {
        return (Duration) value(Option.PREPARATION_TIMEOUT);
    }

    /** Bound on one {@code create}, and on one {@code destroy}. */
    public Duration creationTimeout() {
        return (Duration) value(Option.CREATION_TIMEOUT);
    }

    /** An item idle this long is destroyed, and never lent. One within {@code min} is replaced. */
    public Duration idleTimeout() {
        return (Duration) value(Option.IDLE_TIMEOUT);
    }

    /**
     * Age by which an item is retired.
     *
     * <p>Retirements are spread over the last tenth.
     */
    public Duration maxLifetime() {
        return (Duration) value(Option.MAX_LIFETIME);
    }

    /** Number of leases after which an item is retired. */
    public int maxUses() {
        return (Integer) value(Option.MAX_USES);
    }

    /** How often idle items get the ready check. */
    public Duration keepAlive() {
        return (Duration) value(Option.KEEP_ALIVE);
    }

    /** An item whose last passed check is this recent is lent without another. */
    public Duration skipReadyCheckWithin() {
        return (Duration) value(Option.SKIP_READY_CHECK_WITHIN);
    }

    /**
     * Whether {@code isReady} runs on the caller's thread, where only {@code abort} can end it. {@code isReadyAsync}
     * always starts on the caller's thread.
     *
     * <p>It is for checks that are quick. A worker still runs {@code isReady} for new items, idle items under
     * {@code keepAlive}, and items for futures that had to wait.
     */
    public boolean inlineReadyCheck() {
        return (Boolean) value(Option.INLINE_READY_CHECK);
    }

    /**
     * Callers that may wait beyond those whose item is on its way. Further ones fail at once.
     *
     * <p>Until the pool has made an item, and while creations fail or are slow, an item is on its way only once its
     * creation has begun.
     *
     * <p>In a keyed pool, it applies to each key.
     */
    public int maxWaiters() {
        return (Integer) value(Option.MAX_WAITERS);
    }

    /**
     * Items that may be in creation or first preparation at once.
     *
     * <p>In a keyed pool, it applies to each key.
     */
    public int maxConcurrentCreates() {
        return (Integer) value(Option.MAX_CONCURRENT_CREATES);
    }

    /**
     * Whether callers are served in arrival order, with only nested leases going first.
     *
     * <p>In a keyed pool, it applies to each key.
     */
    public boolean fair() {
        return (Boolean) value(Option.FAIR);
    }

    /**
     * Whether the pool finds how many leases at once serve best, up to {@code max}.
     *
     * <p>In a keyed pool, each key finds its own size.
     */
    public boolean autoSize() {
        return (Boolean) value(Option.AUTO_SIZE);
    }

    /**
     * A lease held this long is logged with the stack that took it.
     *
     * <p>This does not take the item back, as {@code maxLeaseTime} does.
     */
    public Duration leakThreshold() {
        return (Duration) value(Option.LEAK_THRESHOLD);
    }

    /**
     * A lease held this long is taken back, and its holder is logged.
     *
     * <p>Its item is aborted and destroyed, even if it is in use. The lease or client then refuses further use, and
     * releasing it does nothing.
     */
    public Duration maxLeaseTime() {
        return (Duration) value(Option.MAX_LEASE_TIME);
    }

    /**
     * Whether start-up waits for {@code min} items and fails if one cannot be made.
     *
     * <p>In a keyed pool, which starts with no keys, it waits only for a shared limit to answer. It fails if that
     * cannot.
     */
    public boolean failFast() {
        return (Boolean) value(Option.FAIL_FAST);
    }

    /** How long {@code close} waits for holders and for {@code destroy}. */
    public Duration closeTimeout() {
        return (Duration) value(Option.CLOSE_TIMEOUT);
    }

    // End of what OptionMembers writes.

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PoolOptions options && name.equals(options.name) && values.equals(options.values);
    }

    @Override
    public int hashCode() {
        return Objects.hash(name, values);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "PoolOptions[", "]").add("name=" + name);
        asSettings().forEach((option, value) -> text.add(option + "=" + value));
        return text.toString();
    }
}
