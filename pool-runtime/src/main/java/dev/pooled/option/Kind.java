package dev.pooled.option;

import java.time.Duration;
import java.time.temporal.ChronoUnit;

/** The values that an option allows. Messages continue a sentence that starts with the option's name. */
enum Kind {
    FLAG(Boolean.class, true, false),
    /** A number of items that are made whether or not anybody needs them. */
    STOCK(Integer.class, true, false),
    LIMIT(Integer.class, true, true),
    POSITIVE_LIMIT(Integer.class, false, true),
    /** A duration for which "none" could mean either never or always. */
    WINDOW(Duration.class, true, false),
    TIMEOUT(Duration.class, true, true),
    POSITIVE_TIMEOUT(Duration.class, false, true);

    /** Here, because the options need it for their defaults before their own constants are set. */
    static final Duration NO_LIMIT = ChronoUnit.FOREVER.getDuration();

    /** The pool's own memory for this many items fits a default heap. Far more would fill any heap before it failed. */
    private static final int MOST_IN_STOCK = 1_000_000;

    final Class<?> type;
    private final boolean allowsZero;
    private final boolean allowsNone;

    Kind(Class<?> type, boolean allowsZero, boolean allowsNone) {
        this.type = type;
        this.allowsZero = allowsZero;
        this.allowsNone = allowsNone;
    }

    Object parse(String text) {
        if (type == Boolean.class) {
            return OptionText.parseFlag(text);
        }
        if (!OptionText.isNone(text)) {
            try {
                return type == Integer.class ? OptionText.parseCount(text) : OptionText.parseDuration(text);
            } catch (IllegalArgumentException problem) {
                // Whoever types "off", or a bare 0, wants to know how to turn the option off.
                throw new IllegalArgumentException(problem.getMessage() + hintAtNone(), problem);
            }
        }
        if (!allowsNone) {
            throw new IllegalArgumentException(
                    type == Integer.class ? "must be a whole number" : "must be a duration (0s turns it off)");
        }
        return type == Integer.class ? Option.UNLIMITED : NO_LIMIT;
    }

    Object check(Object value) {
        if (!type.isInstance(value)) {
            throw new IllegalArgumentException("must be of type " + type.getSimpleName());
        }
        int sign = 1;
        if (value instanceof Integer count) {
            sign = Integer.signum(count);
        } else if (value instanceof Duration duration) {
            sign = duration.compareTo(Duration.ZERO);
        }
        if (sign < 0 || (sign == 0 && !allowsZero)) {
            throw new IllegalArgumentException(
                    (allowsZero ? "must not be negative" : "must be greater than zero") + hintAtNone());
        }
        if (this == STOCK && (Integer) value > MOST_IN_STOCK) {
            throw new IllegalArgumentException("must be at most " + MOST_IN_STOCK);
        }
        return value;
    }

    private String hintAtNone() {
        return allowsNone ? " (none means no limit)" : "";
    }
}
