package dev.pooled.option;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.regex.Pattern;

/** Names as people spell them: in any letter case, and in kebab, camel or snake case. */
public final class Spelling {
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]+");
    private static final Pattern WORD_START =
            Pattern.compile("(?<=[\\p{Ll}\\p{N}])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");

    private Spelling() {}

    /** Writes a name in kebab case: {@code HTTPClient} becomes {@code http-client}. */
    public static String kebab(String name) {
        String words =
                PUNCTUATION.matcher(WORD_START.matcher(name).replaceAll(" ")).replaceAll(" ");
        return words.strip().replace(' ', '-').toLowerCase(Locale.ROOT);
    }

    /** Returns the candidate that the fewest typing slips separate from the text; of equals, one that starts alike. */
    public static String nearest(String text, Collection<String> candidates) {
        String typed = fold(text);
        return Collections.min(candidates, Comparator.comparingInt(candidate -> {
            String known = fold(candidate);
            return 2 * slips(typed, known) + (known.regionMatches(0, typed, 0, 1) ? 0 : 1);
        }));
    }

    /** Returns what all spellings of a name have in common. Going through upper case folds the Turkish i too. */
    static String fold(String name) {
        return PUNCTUATION
                .matcher(name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT))
                .replaceAll("");
    }

    /** Counts the letters to add, drop, replace or swap with their neighbour. */
    private static int slips(String from, String to) {
        int[][] cost = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replaced = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[from.length()][to.length()];
    }
}
