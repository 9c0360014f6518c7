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
        try {
            Option.checkBounds((Integer) min.value, (Integer) max.value);
        } catch (IllegalArgumentException problem) {
            String keys = Stream.of(min, max)
                    .filter(setting -> !setting.key.isEmpty())
                    .map(Setting::toString)
                    .collect(Collectors.joining(" and "));
            throw keys.isEmpty() ? problem : new IllegalArgumentException(problem.getMessage() + ". See " + keys);
        }
    }

    private static Setting defaultOf(Option option) {
        return new Setting(option.parse(option.defaultText()), "");
    }

    @Override
    public String toString() {
        return OptionText.quote(key) + " = " + OptionText.format(value);
    }
}
