package dev.pooled.option;

import static dev.pooled.option.OptionText.quote;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The configuration keys under one prefix. A key is dotted ({@code pooled.mail.lease-timeout}) or, when it has no dot,
 * in the style of an environment variable ({@code POOLED_MAIL_LEASE_TIMEOUT}).
 */
public final class OptionKeys {
    /** The start of every pool's default prefix. */
    public static final String ROOT = "pooled";

    /** {@code Properties.load} leaves the mark on the first key, as one character or as its three UTF-8 bytes. */
    private static final Pattern BYTE_ORDER_MARK = Pattern.compile("^(\uFEFF|\u00EF\u00BB\u00BF)");

    /** Behind that mark, or in another format's syntax, a line that was commented out arrives as a key. */
    private static final Pattern COMMENT = Pattern.compile("\\s*[#!;/]");

    private final String prefix;
    private final List<String> segments;

    private OptionKeys(String prefix) {
        this.prefix = prefix;
        this.segments = words(prefix, "\\.");
    }

    /** Returns the keys of the pool with this id. */
    public static OptionKeys forPool(String id) {
        StringBuilder prefix = new StringBuilder(ROOT);
        for (String segment : id.split("\\.", -1)) {
            prefix.append('.').append(Spelling.kebab(segment));
        }
        return new OptionKeys(prefix.toString());
    }

    /** Returns the keys under any prefix. Under the empty one, a key is just an option's name. */
    public static OptionKeys under(String prefix) {
        return new OptionKeys(prefix.strip().replaceAll("[._]+$", ""));
    }

    /** Returns the prefix, with no dot at its end. */
    public String prefix() {
        return prefix;
    }

    /** Returns an option's key in its usual spelling. */
    public String keyOf(Option option) {
        return (prefix.isEmpty() ? "" : prefix + ".") + Spelling.kebab(option.key());
    }

    /** Says whether the key is meant for some pool whose prefix is, or starts with, this one. */
    public boolean covers(String key) {
        List<String> rest = afterPrefix(key);
        return isDotted(key) ? !rest.isEmpty() : endsInOption(rest);
    }

    /**
     * Returns the option that a key sets, or nothing for a key that is not this pool's.
     *
     * @throws IllegalArgumentException if the key is this pool's and names no option
     */
    public Optional<Option> optionOf(String key) {
        List<String> rest = afterPrefix(key);
        Option option = named(rest);
        if (rest.isEmpty() || (isDotted(key) && rest.size() > 1)) {
            // No option is called "timeout", so lease.timeout cannot be meant for another pool.
            if (option != null) {
                throw new IllegalArgumentException(
                        quote(key) + " has a dot inside the option. Did you mean " + keyOf(option) + "?");
            }
            return Optional.empty();
        }
        // Underscores do not show where an id ends: to the pool Mail, POOLED_MAIL_SERVER_MAX is MailServer's max.
        if (option != null || endsInOption(rest)) {
            return Optional.ofNullable(option);
        }
        List<String> names = Arrays.stream(Option.values())
                .map(known -> Spelling.kebab(known.key()))
                .toList();
        throw new IllegalArgumentException(quote(key) + " names no option. Did you mean "
                + Spelling.nearest(String.join("", rest), names) + "? The options are " + String.join(", ", names));
    }

    /**
     * Reads this pool's keys and leaves the others alone.
     *
     * @throws IllegalArgumentException naming the key, for an unknown option, a bad value or spellings that disagree
     */
    @SuppressWarnings("exports") // Callers need not read JSpecify.
    public Map<Option, Setting> read(Map<String, ? extends @Nullable String> entries) {
        Map<Option, Setting> settings = new EnumMap<>(Option.class);
        // Sorted, so that the same input always gets the same message.
        new TreeMap<String, @Nullable String>(entries)
                .forEach((key, text) -> optionOf(key).ifPresent(option -> {
                    Setting setting = new Setting(parse(option, key, text), key);
                    Setting other = settings.put(option, setting);
                    if (other != null && !other.value().equals(setting.value())) {
                        throw new IllegalArgumentException(other + " and " + setting + " disagree. Remove one");
                    }
                }));
        return settings;
    }

    private static Object parse(Option option, String key, @Nullable String text) {
        if (text == null) {
            throw new IllegalArgumentException(quote(key) + " has no value that can be read as text");
        }
        try {
            return option.parse(text);
        } catch (IllegalArgumentException problem) {
            throw new IllegalArgumentException(quote(key) + ": " + problem.getMessage());
        }
    }

    /** Returns the key's words after the prefix; none if it does not start with the prefix. */
    private List<String> afterPrefix(String key) {
        String clean = BYTE_ORDER_MARK.matcher(key).replaceFirst("");
        if (COMMENT.matcher(clean).lookingAt()) {
            return List.of();
        }
        List<String> words = words(clean, isDotted(key) ? "\\." : "_");
        for (int end = 0; end < words.size(); end++) {
            List<String> start = words.subList(0, end);
            if (isDotted(key) ? start.equals(segments) : String.join("", start).equals(String.join("", segments))) {
                return words.subList(end, words.size());
            }
        }
        return List.of();
    }

    private static boolean isDotted(String key) {
        return key.contains(".");
    }

    private static List<String> words(String text, String separator) {
        List<String> words = new ArrayList<>();
        for (String word : text.split(separator, -1)) {
            words.add(Spelling.fold(word));
        }
        words.removeIf(String::isEmpty);
        return words;
    }

    private static boolean endsInOption(List<String> words) {
        return !words.isEmpty() && (named(words) != null || endsInOption(words.subList(1, words.size())));
    }

    private static @Nullable Option named(List<String> words) {
        String name = String.join("", words);
        for (Option option : Option.values()) {
            if (option.key().equalsIgnoreCase(name)) {
                return option;
            }
        }
        return null;
    }
}
