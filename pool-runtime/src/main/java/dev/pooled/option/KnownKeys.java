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

    /** Knows the keys of the pools with these ids. */
    public KnownKeys(Collection<String> ids) {
        this.pools = ids.stream()
                .map(OptionKeys::forPool)
                .sorted(Comparator.comparingInt(keys -> -keys.prefix().length()))
                .toList();
    }

    /**
     * Checks the keys that start with {@code pooled}, and leaves the others alone.
     *
     * @throws IllegalArgumentException naming the first key, in alphabetical order, that sets no option of any pool
     */
    public void check(Collection<String> keys) {
        keys.stream().filter(ALL_POOLS::starts).sorted().forEach(this::check);
    }

    private void check(String key) {
        if (pools.stream().noneMatch(pool -> pool.optionOf(key).isPresent()) && ALL_POOLS.covers(key)) {
            throw new IllegalArgumentException(OptionText.quote(key) + " is not a setting of any pool. " + advice(key));
        }
    }

    private String advice(String key) {
        if (pools.isEmpty()) {
            return "No pool is registered yet";
        }
        List<String> keys = pools.stream()
                .flatMap(pool -> Arrays.stream(Option.values()).map(pool::keyOf))
                .toList();
        return "Did you mean " + Spelling.nearest(key, keys) + "? The pools are "
                + pools.stream().map(OptionKeys::prefix).sorted().toList();
    }
}
