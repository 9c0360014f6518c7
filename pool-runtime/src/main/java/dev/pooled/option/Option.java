package dev.pooled.option;

import java.time.Duration;
import java.util.List;

/**
 * The one table of options. It drives the annotation's checks, the builder, text parsing and the Spring properties. A
 * pool's name is not here, because it selects a pool's settings instead of being one.
 *
 * <p>A row has a name, a kind, a default and the paragraphs of its Javadoc, with code between backticks. From these,
 * {@code OptionMembers} in the tests writes the option's members in the annotation, the builders, {@code PoolOptions}
 * and the data source. Defaults are values, so that a pool that is set up in code never pays to load the parser.
 */
public enum Option {
    MIN(
            "min",
            Kind.STOCK,
            0,
            "Items created and prepared at start, and kept. Leased ones count.",
            "In a keyed pool, they are kept for each key in use, while no other key needs their places."),
    MAX(
            "max",
            Kind.POSITIVE_LIMIT,
            100,
            "The most items that ever exist at once.",
            "In a keyed pool, it counts the items of all keys."),
    MAX_PER_KEY(
            "maxPerKey",
            Kind.POSITIVE_LIMIT,
            Option.UNLIMITED,
            "In a keyed pool, the most items that ever exist at once for one key.",
            "`max` bounds them too."),
    LEASE_TIMEOUT(
            "leaseTimeout",
            Kind.TIMEOUT,
            Duration.ofSeconds(30),
            "Bound on a whole lease call: queueing, creating, checking and preparing."),
    PREPARATION_TIMEOUT(
            "preparationTimeout",
            Kind.POSITIVE_TIMEOUT,
            Duration.ofSeconds(10),
            "Bound on one item's `isReady` plus `prepare`, and on one `reset`."),
    CREATION_TIMEOUT(
            "creationTimeout",
            Kind.POSITIVE_TIMEOUT,
            Duration.ofSeconds(20),
            "Bound on one `create`, and on one `destroy`."),
    IDLE_TIMEOUT(
            "idleTimeout",
            Kind.POSITIVE_TIMEOUT,
            Kind.NO_LIMIT,
            "An item idle this long is destroyed, and never lent. One within `min` is replaced."),
    MAX_LIFETIME(
            "maxLifetime",
            Kind.POSITIVE_TIMEOUT,
            Kind.NO_LIMIT,
            "Age by which an item is retired.",
            "Retirements are spread over the last tenth."),
    MAX_USES("maxUses", Kind.POSITIVE_LIMIT, Option.UNLIMITED, "Number of leases after which an item is retired."),
    KEEP_ALIVE("keepAlive", Kind.POSITIVE_TIMEOUT, Kind.NO_LIMIT, "How often idle items get the ready check."),
    SKIP_READY_CHECK_WITHIN(
            "skipReadyCheckWithin",
            Kind.WINDOW,
            Duration.ZERO,
            "An item whose last passed check is this recent is lent without another."),
    INLINE_READY_CHECK(
            "inlineReadyCheck",
            Kind.FLAG,
            false,
            "Whether `isReady` runs on the caller's thread, where only `abort` can end it."
                    + " `isReadyAsync` always starts on the caller's thread.",
            "It is for checks that are quick. A worker still runs `isReady` for new items, idle items under"
                    + " `keepAlive`, and items for futures that had to wait."),
    MAX_WAITERS(
            "maxWaiters",
            Kind.LIMIT,
            Option.UNLIMITED,
            "Callers that may wait beyond those whose item is on its way. Further ones fail at once.",
            "Until the pool has made an item, and while creations fail or are slow, an item is on its way only once"
                    + " its creation has begun.",
            "In a keyed pool, it applies to each key."),
    MAX_CONCURRENT_CREATES(
            "maxConcurrentCreates",
            Kind.POSITIVE_LIMIT,
            8,
            "Items that may be in creation or first preparation at once.",
            "In a keyed pool, it applies to each key."),
    FAIR(
            "fair",
            Kind.FLAG,
            false,
            "Whether callers are served in arrival order, with only nested leases going first.",
            "In a keyed pool, it applies to each key."),
    AUTO_SIZE(
            "autoSize",
            Kind.FLAG,
            false,
            "Whether the pool finds how many leases at once serve best, up to `max`.",
            "In a keyed pool, each key finds its own size."),
    LEAK_THRESHOLD(
            "leakThreshold",
            Kind.POSITIVE_TIMEOUT,
            Kind.NO_LIMIT,
            "A lease held this long is logged with the stack that took it.",
            "This does not take the item back, as `maxLeaseTime` does."),
    MAX_LEASE_TIME(
            "maxLeaseTime",
            Kind.POSITIVE_TIMEOUT,
            Kind.NO_LIMIT,
            "A lease held this long is taken back, and its holder is logged.",
            "Its item is aborted and destroyed, even if it is in use. The lease or client then refuses further use, and"
                    + " releasing it does nothing."),
    FAIL_FAST(
            "failFast",
            Kind.FLAG,
            true,
            "Whether start-up waits for `min` items and fails if one cannot be made.",
            "In a keyed pool, which starts with no keys, it waits only for a shared limit to answer."
                    + " It fails if that cannot."),
    CLOSE_TIMEOUT(
            "closeTimeout",
            Kind.TIMEOUT,
            Duration.ofSeconds(5),
            "How long `close` waits for holders and for `destroy`.");

    /** The duration that {@code none} stands for. */
    public static final Duration NO_LIMIT = Kind.NO_LIMIT;

    /** The count that {@code none} stands for. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private final String key;
    private final Kind kind;

    @SuppressWarnings("ImmutableEnumChecker") // From List.of.
    private final List<String> paragraphs;

    @SuppressWarnings("ImmutableEnumChecker") // A number, a flag or a duration.
    private final Object defaultValue;

    Option(String key, Kind kind, Object defaultValue, String... paragraphs) {
        this.key = key;
        this.kind = kind;
        this.defaultValue = kind.check(defaultValue);
        this.paragraphs = List.of(paragraphs);
    }

    /** Returns the option's name in the annotation and the builder, such as {@code leaseTimeout}. */
    public String key() {
        return key;
    }

    /** Returns the type of its values: {@code Integer}, {@code Boolean} or {@code Duration}. */
    public Class<?> type() {
        return kind.type;
    }

    /** Returns its default, as text that {@link #parse} reads. */
    public String defaultText() {
        return OptionText.format(defaultValue);
    }

    /** Returns its default. */
    public Object defaultValue() {
        return defaultValue;
    }

    /** Returns a sentence or two on what it means, as plain text. */
    public String description() {
        return paragraphs.get(0).replace("`", "");
    }

    /** Says whether a running pool cannot change it. */
    public boolean isFixed() {
        return this == SKIP_READY_CHECK_WITHIN
                || this == INLINE_READY_CHECK
                || this == MAX_CONCURRENT_CREATES
                || this == FAIR
                || this == FAIL_FAST;
    }

    List<String> paragraphs() {
        return paragraphs;
    }

    /**
     * Reads and checks a value as people type it.
     *
     * @throws IllegalArgumentException naming the option and the text
     */
    public Object parse(String text) {
        OptionText.checkLength(key, text);
        try {
            return kind.check(kind.parse(text));
        } catch (IllegalArgumentException problem) {
            throw new IllegalArgumentException(key + " " + problem.getMessage() + ", but is " + OptionText.quote(text));
        }
    }

    /**
     * Returns the value if the option allows it.
     *
     * @throws IllegalArgumentException naming the option and the value
     */
    public Object check(Object value) {
        try {
            return kind.check(value);
        } catch (IllegalArgumentException problem) {
            throw new IllegalArgumentException(
                    key + " " + problem.getMessage() + ", but is " + OptionText.format(value));
        }
    }

    /**
     * Checks the rules that span several options.
     *
     * @throws IllegalArgumentException if {@code min} is above {@code max} or {@code maxPerKey}
     */
    public static void checkBounds(int min, int max, int maxPerKey) {
        if (min > Math.min(max, maxPerKey)) {
            throw new IllegalArgumentException("min (" + min + ") must not be greater than "
                    + (min > max ? "max (" + max : "maxPerKey (" + maxPerKey) + ")");
        }
    }
}
