package dev.pooled.spring;

import dev.pooled.option.Option;
import dev.pooled.option.Setting;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * One generated pool's checked settings.
 *
 * @param prefix that of its own keys
 * @param defaults the keys under {@code pooled.defaults} for options that the annotation leaves open
 * @param own its own keys
 * @param merged what results from those and the annotation
 */
record PoolSettings(String prefix, Map<String, String> defaults, Map<String, String> own, Map<Option, Setting> merged) {
    /** Takes a builder's {@code configure(settings, prefix)}. */
    void applyTo(BiConsumer<Map<String, String>, String> configure) {
        configure.accept(defaults, EnvironmentSettings.DEFAULTS.prefix());
        configure.accept(own, prefix);
    }

    Object valueOf(Option option) {
        Setting setting = merged.get(option);
        return setting == null ? option.defaultValue() : setting.value();
    }
}
