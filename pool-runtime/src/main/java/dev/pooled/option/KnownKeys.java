package dev.pooled.option;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** The keys of all pools together. One pool cannot tell a mistyped id from another pool's, but all of them can. */
public final class KnownKeys {
    private static final OptionKeys ALL_POOLS = OptionKeys.under(OptionKeys.ROOT);

    /** The longest prefix comes first: POOLED_MAIL_SERVER_MXA is more likely a slip for MailServer than for Mail. */
    private final List<OptionKeys> pools;

    /** Knows the keys under these prefixes. */
    public KnownKeys(Collection<OptionKeys> prefixes) {
        this.pools = prefixes.stream()
                .sorted(Comparator.comparingInt(keys -> -keys.prefix().length()))
                .toList();
    }

    /**
     * Checks the keys that start with {@code pooled}, and leaves the others alone.
     *
     * @throws IllegalArgumentException naming the first key, in alphabetical order, that sets no option of any pool
     */
    public void check(Collection<String> keys) {
        keys.stream()
                .filter(ALL_POOLS::starts)
                .sorted()
                .filter(this::isStray)
                .findFirst()
                .ifPresent(key -> {
                    throw new IllegalArgumentException(
                            refusal(key) + (pools.isEmpty() ? "No pool is registered yet" : advice(key)));
                });
    }

    /**
     * Says whether the key starts with {@code pooled} and belongs to no pool.
     *
     * @throws IllegalArgumentException if it belongs to a pool but names no option
     */
    public boolean isStray(String key) {
        return pools.stream().noneMatch(pool -> pool.optionOf(key).isPresent()) && ALL_POOLS.covers(key);
    }

    /** Begins the message for a stray key. */
    public static String refusal(String key) {
        return OptionText.quote(key) + " is not a setting of any pool. ";
    }

    /** Names the known key that is nearest to a stray one, and all prefixes. There must be one at least. */
    public String advice(String key) {
        List<String> keys = pools.stream()
                .flatMap(pool -> Arrays.stream(Option.values()).map(pool::keyOf))
                .toList();
        return "Did you mean " + Spelling.nearest(key, keys) + "? Settings start with one of "
                + pools.stream().map(OptionKeys::prefix).sorted().toList();
    }
}
