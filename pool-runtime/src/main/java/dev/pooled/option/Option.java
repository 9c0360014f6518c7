package dev.pooled.option;

import java.time.Duration;

/**
 * The one table of options. It drives the annotation's checks, the builder, text parsing and the Spring properties. A
 * pool's name is not here, because it selects a pool's settings instead of being one.
 */
public enum Option {
    MIN("min", Kind.COUNT, "0", "Items created and prepared at start, and kept. Leased ones count."),
    MAX("max", Kind.POSITIVE_LIMIT, "100", "The most items that ever exist at once."),
    MAX_PER_KEY(
            "maxPerKey",
            Kind.POSITIVE_LIMIT,
            "none",
            "In a keyed pool, the most items that ever exist at once for one key."),
    LEASE_TIMEOUT(
            "leaseTimeout",
            Kind.TIMEOUT,
            "30s",
            "Bound on a whole lease call: queueing, creating, checking and preparing."),
    PREPARATION_TIMEOUT(
            "preparationTimeout",
            Kind.POSITIVE_TIMEOUT,
            "10s",
            "Bound on one item's isReady plus prepare, and on one reset."),
    CREATION_TIMEOUT("creationTimeout", Kind.POSITIVE_TIMEOUT, "20s", "Bound on one create, and on one destroy."),
    IDLE_TIMEOUT(
            "idleTimeout",
            Kind.POSITIVE_TIMEOUT,
            "none",
            "An item idle this long is destroyed, and never lent. One within min is replaced."),
    MAX_LIFETIME("maxLifetime", Kind.POSITIVE_TIMEOUT, "none", "Age by which an item is retired."),
    MAX_USES("maxUses", Kind.POSITIVE_LIMIT, "none", "Number of leases after which an item is retired."),
    KEEP_ALIVE("keepAlive", Kind.POSITIVE_TIMEOUT, "none", "How often idle items get the ready check."),
    SKIP_READY_CHECK_WITHIN(
            "skipReadyCheckWithin",
            Kind.WINDOW,
            "0s",
            "An item whose last passed check is this recent is lent without another."),
    INLINE_READY_CHECK(
            "inlineReadyCheck",
            Kind.FLAG,
            "false",
            "Whether isReady runs on the calling thread, where only abort can end it."),
    MAX_WAITERS(
            "maxWaiters",
            Kind.LIMIT,
            "none",
            "Callers that may wait beyond those whose item is on its way. Further ones fail at once."),
    MAX_CONCURRENT_CREATES(
            "maxConcurrentCreates",
            Kind.POSITIVE_LIMIT,
            "8",
            "Items that may be in creation or first preparation at once."),
    FAIR("fair", Kind.FLAG, "false", "Whether callers are served in strict arrival order, with no overtaking."),
    LEAK_THRESHOLD(
            "leakThreshold",
            Kind.POSITIVE_TIMEOUT,
            "none",
            "A lease held this long is logged with the stack that took it."),
    FAIL_FAST("failFast", Kind.FLAG, "true", "Whether start-up waits for min items and fails if one cannot be made."),
    CLOSE_TIMEOUT("closeTimeout", Kind.TIMEOUT, "5s", "How long close waits for holders and for destroy.");

    /** The duration that {@code none} stands for. */
    public static final Duration NO_LIMIT = Kind.NO_LIMIT;

    /** The count that {@code none} stands for. */
    public static final int UNLIMITED = Integer.MAX_VALUE;

    private final String key;
    private final Kind kind;
    private final String defaultText;
    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // A number, a flag or a duration.
    private final Object defaultValue;

    Option(String key, Kind kind, String defaultText, String description) {
        this.key = key;
        this.kind = kind;
        this.defaultText = defaultText;
        this.description = description;
        this.defaultValue = kind.parse(defaultText);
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
        return defaultText;
    }

    /** Returns its default. */
    public Object defaultValue() {
        return defaultValue;
    }

    /** Returns a sentence or two on what it means. */
    public String description() {
        return description;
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
