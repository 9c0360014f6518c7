package dev.pooled.option;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An option's checked value, and where it came from.
 *
 * @param value the value
 * @param key the configuration key as it was typed; empty for a value from code
 */
public record Setting(Object value, String key) {
    /**
     * Checks {@code min} against {@code max} once all settings are merged.
     *
     * @throws IllegalArgumentException naming both bounds and the keys that set them
     */
    public static void checkBounds(Map<Option, Setting> settings) {
        Setting min = settings.getOrDefault(Option.MIN, defaultOf(Option.MIN));
        Setting max = settings.getOrDefault(Option.MAX, defaultOf(Option.MAX));
        Setting maxPerKey = settings.getOrDefault(Option.MAX_PER_KEY, defaultOf(Option.MAX_PER_KEY));
        try {
            Option.checkBounds((Integer) min.value, (Integer) max.value, (Integer) maxPerKey.value);
        } catch (IllegalArgumentException problem) {
            String keys = Stream.of(min, (Integer) min.value > (Integer) max.value ? max : maxPerKey)
                    .filter(setting -> !setting.key.isEmpty())
                    .map(Setting::toString)
                    .collect(Collectors.joining(" and "));
            throw keys.isEmpty() ? problem : new IllegalArgumentException(problem.getMessage() + ". See " + keys);
        }
    }

    /**
     * Checks the settings of a pool without keys.
     *
     * @throws IllegalArgumentException if they limit {@code maxPerKey}, naming the key that does
     */
    public static void checkUnkeyed(Map<Option, Setting> settings) {
        Setting maxPerKey = settings.get(Option.MAX_PER_KEY);
        if (maxPerKey != null && !maxPerKey.value.equals(Option.UNLIMITED)) {
            throw new IllegalArgumentException("maxPerKey is for a pool with a KeyedItemFactory. Did you mean max?"
                    + (maxPerKey.key.isEmpty() ? "" : " See " + maxPerKey));
        }
    }

    private static Setting defaultOf(Option option) {
        return new Setting(option.defaultValue(), "");
    }

    @Override
    public String toString() {
        return OptionText.quote(key) + " = " + OptionText.format(value);
    }
}
