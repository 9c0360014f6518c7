package dev.pooled.spring;

import dev.pooled.option.Option;
import dev.pooled.option.OptionKeys;
import dev.pooled.option.OptionText;
import dev.pooled.option.Setting;
import dev.pooled.option.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;

/**
 * Holds the environment's {@code pooled} keys to the rules of {@code PoolBuilder.configure}.
 *
 * <p>Boot's {@code ignoreUnknownFields = false} cannot do that. It skips environment variables and system properties,
 * misses a mistyped pool name, and takes {@code pooled.mail.transport.max} for a bad key of the pool {@code Mail}.
 */
final class EnvironmentSettings {
    private static final String IGNORE_UNKNOWN_POOLS = "pooled.ignore-unknown-pools";
    private static final OptionKeys ALL_POOLS = OptionKeys.under(OptionKeys.ROOT);
    private static final OptionKeys LIMITS = OptionKeys.under(PoolLimits.PREFIX);

    private final ConfigurableEnvironment environment;

    /** The source that wins comes first. */
    private final List<Source> sources;

    private record Source(PropertySource<?> raw, @Nullable ConfigurationPropertySource relaxed, List<String> keys) {
        boolean isBoundFrom(String key) {
            return relaxed != null
                    && ConfigurationPropertyName.isValid(key)
                    && relaxed.getConfigurationProperty(ConfigurationPropertyName.of(key)) != null;
        }

        String text(String key) {
            return Objects.toString(raw.getProperty(key), "");
        }
    }

    private EnvironmentSettings(ConfigurableEnvironment environment) {
        this.environment = environment;
        this.sources = environment.getPropertySources().stream()
                .flatMap(EnvironmentSettings::flatten)
                .toList();
    }

    /** Returns checked arguments for {@code configure}, by pool id. */
    static Map<String, Map<String, String>> read(
            ConfigurableEnvironment environment, List<PoolProperties> pools, boolean hasLimits) {
        EnvironmentSettings settings = new EnvironmentSettings(environment);
        settings.checkKeys(
                pools.stream()
                        .map(pool -> OptionKeys.forPool(pool.poolId()))
                        // POOLED_MAIL_SERVER_MXA is more likely a slip for the pool MailServer than for the pool Mail.
                        .sorted(Comparator.comparingInt(keys -> -keys.prefix().length()))
                        .toList(),
                hasLimits);
        Map<String, Map<String, String>> byId = new HashMap<>();
        pools.forEach(pool -> byId.put(pool.poolId(), settings.valuesOf(pool)));
        return byId;
    }

    private static Stream<Source> flatten(PropertySource<?> source) {
        if (source instanceof CompositePropertySource composite) {
            return composite.getPropertySources().stream().flatMap(EnvironmentSettings::flatten);
        }
        List<String> keys =
                source instanceof EnumerablePropertySource<?> listed ? List.of(listed.getPropertyNames()) : List.of();
        return Stream.of(new Source(source, ConfigurationPropertySource.from(source), keys));
    }

    private void checkKeys(List<OptionKeys> pools, boolean hasLimits) {
        boolean ignoreUnknownPools = Binder.get(environment)
                .bind(IGNORE_UNKNOWN_POOLS, Boolean.class)
                .orElse(false);
        for (Source source : sources) {
            for (String key : source.keys) {
                boolean known = (hasLimits && LIMITS.covers(key))
                        || pools.stream().anyMatch(pool -> setsOption(pool, key, source));
                // A YAML section whose lines are all commented out is a key with no text.
                if (!known
                        && !ignoreUnknownPools
                        && ALL_POOLS.covers(key)
                        && !source.text(key).isEmpty()
                        && !Spelling.kebab(key).equals(Spelling.kebab(IGNORE_UNKNOWN_POOLS))) {
                    throw unknownPool(key, source, pools);
                }
            }
        }
    }

    private static boolean setsOption(OptionKeys pool, String key, Source source) {
        try {
            return pool.optionOf(key).isPresent();
        } catch (IllegalArgumentException unknownOption) {
            throw new PoolSetupException(
                    String.valueOf(unknownOption.getMessage()), "Correct the key in " + source.raw.getName());
        }
    }

    private static PoolSetupException unknownPool(String key, Source source, List<OptionKeys> pools) {
        List<String> keys = pools.stream()
                .flatMap(pool -> Arrays.stream(Option.values()).map(pool::keyOf))
                .toList();
        String known = pools.isEmpty()
                ? "No pool has spring = true in a package that is scanned"
                : "Did you mean " + Spelling.nearest(key, keys) + "? The pools with spring = true are "
                        + pools.stream().map(OptionKeys::prefix).sorted().toList();
        return new PoolSetupException(
                OptionText.quote(key) + " is not a setting of any pool. " + known,
                "Correct the key in " + source.raw.getName() + ", or set " + IGNORE_UNKNOWN_POOLS
                        + "=true if something else reads it");
    }

    private Map<String, String> valuesOf(PoolProperties pool) {
        OptionKeys keys = OptionKeys.forPool(pool.poolId());
        Map<String, String> bound = pool.boundOptions();
        Map<String, String> values = new HashMap<>();
        List<Option> unset = new ArrayList<>(List.of(Option.values()));
        for (Source source : sources) {
            Map<Option, List<String>> typed = new HashMap<>();
            for (String key : source.keys) {
                keys.optionOf(key)
                        .ifPresent(option -> typed.computeIfAbsent(option, absent -> new ArrayList<>())
                                .add(key));
            }
            for (Option option : List.copyOf(unset)) {
                List<String> spellings = typed.getOrDefault(option, List.of());
                String usualKey = keys.keyOf(option);
                if (spellings.size() <= 1 && bound.containsKey(option.key()) && source.isBoundFrom(usualKey)) {
                    values.put(spellings.isEmpty() ? usualKey : spellings.get(0), bound.getOrDefault(option.key(), ""));
                    unset.remove(option);
                } else if (!spellings.isEmpty()) {
                    // Boot passes over POOLED_READPOOL_MAIL_LEASE_TIMEOUT, and picks one of two spellings unasked.
                    spellings.forEach(key -> values.put(key, environment.resolvePlaceholders(source.text(key))));
                    unset.remove(option);
                }
            }
        }
        unset.forEach(option -> values.put(keys.keyOf(option), bound.getOrDefault(option.key(), option.defaultText())));
        try {
            Map<Option, Setting> settings = keys.read(values);
            if (!bound.containsKey(Option.MAX_PER_KEY.key())) {
                Setting.checkUnkeyed(settings);
            }
            Setting.checkBounds(settings);
        } catch (IllegalArgumentException badValue) {
            throw new PoolSetupException(
                    String.valueOf(badValue.getMessage()), "Correct the settings of the pool " + pool.poolId());
        }
        return values;
    }
}
