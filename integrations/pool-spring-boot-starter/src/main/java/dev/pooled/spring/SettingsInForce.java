package dev.pooled.spring;

import dev.pooled.ManagedPool;
import dev.pooled.PoolOptions;
import dev.pooled.jdbc.PooledDataSource;
import dev.pooled.option.Option;
import dev.pooled.option.OptionText;
import dev.pooled.option.Spelling;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;

/**
 * The properties that a pool or a data source runs with, and what a refresh does to them. It compares with the earlier
 * properties and not with the pool, so that a {@code reconfigure} in code outlasts a refresh.
 */
final class SettingsInForce {
    /** A value, and the key that it came from. */
    record Property(String key, String text) {}

    private static final List<String> BOUNDS = List.of("min", "max", "max-per-key");

    /** Reads the properties, by the name in kebab case of what they set. */
    private final Supplier<Map<String, Property>> properties;

    private final Map<String, Property> atStart;
    private final Map<String, Property> inForce;
    private @Nullable PoolOptions startingOptions;

    SettingsInForce(Supplier<Map<String, Property>> properties) {
        this.properties = properties;
        this.atStart = properties.get();
        this.inForce = new HashMap<>(atStart);
    }

    void refresh(ManagedPool pool) {
        refresh(() -> pool, wanted -> {});
    }

    private void refresh(Supplier<ManagedPool> pool, Consumer<Map<String, Property>> furtherChanges) {
        Map<String, Property> wanted;
        Map<String, Property> before = new HashMap<>(inForce);
        Runnable reconfigure;
        try {
            wanted = new HashMap<>(properties.get());
            reconfigure = checkedChange(pool, wanted);
        } catch (IllegalArgumentException | BindException problem) {
            RefreshLog.refused(problem);
            return;
        }
        // First, so that a pool grows with its new login.
        furtherChanges.accept(wanted);
        reconfigure.run();
        RefreshLog.applied(differences(before, inForce));
        RefreshLog.needRestart(differences(inForce, wanted));
    }

    private Runnable checkedChange(Supplier<ManagedPool> running, Map<String, Property> wanted) {
        // The bounds go together, since each must fit the others.
        boolean resized = BOUNDS.stream().anyMatch(bound -> differs(bound, inForce, wanted));

        Map<String, String> changes = new HashMap<>();
        for (Option option : Option.values()) {
            String name = Spelling.kebab(option.key());
            boolean isDue = BOUNDS.contains(name) ? resized : !option.isFixed() && differs(name, inForce, wanted);
            if (isDue && !isLost(name, wanted)) {
                startingOptions = Objects.requireNonNullElse(
                        startingOptions, running.get().options());
                Property property = wanted.get(name);
                changes.put(
                        name,
                        property == null
                                ? Objects.requireNonNull(
                                        startingOptions.asSettings().get(option.key()))
                                : checked(option, property));
            }
        }
        if (changes.isEmpty()) {
            return () -> {};
        }
        ManagedPool pool = running.get();
        if (BOUNDS.stream().anyMatch(bound -> isLost(bound, wanted)) && problemWith(pool, changes) != null) {
            // They may only clash with a bound that a restart would drop.
            BOUNDS.forEach(changes::remove);
        }
        String problem = problemWith(pool, changes);
        if (problem != null) {
            throw new IllegalArgumentException(pool.id() + ": " + problem);
        }
        return () -> {
            pool.reconfigure(changes);
            changes.keySet().forEach(name -> inForce.compute(name, (same, old) -> wanted.get(name)));
        };
    }

    private static @Nullable String problemWith(ManagedPool pool, Map<String, String> changes) {
        try {
            var unused = pool.options().reconfigured(changes);
            return null;
        } catch (IllegalArgumentException problem) {
            return problem.getMessage();
        }
    }

    /** A key that was there from the start and is gone leaves no value to go back to: the bean's code may set one too. */
    private boolean isLost(String name, Map<String, Property> wanted) {
        return atStart.containsKey(name) && !wanted.containsKey(name);
    }

    private static String checked(Option option, Property property) {
        try {
            var unused = option.parse(property.text);
            return property.text;
        } catch (IllegalArgumentException problem) {
            throw new IllegalArgumentException(OptionText.quote(property.key) + ": " + problem.getMessage());
        }
    }

    private static List<String> differences(Map<String, Property> old, Map<String, Property> current) {
        Map<String, Property> all = new HashMap<>(old);
        all.putAll(current);
        return all.entrySet().stream()
                .filter(entry -> differs(entry.getKey(), old, current))
                .map(entry -> entry.getValue().key)
                .toList();
    }

    private static boolean differs(String name, Map<String, Property> old, Map<String, Property> current) {
        return !Objects.equals(textOf(name, old), textOf(name, current));
    }

    private static @Nullable String textOf(String name, Map<String, Property> properties) {
        Property property = properties.get(name);
        return property == null ? null : property.text;
    }

    /** Adds the login. It is a class apart, since an application on the module path may not have pool-jdbc. */
    static final class OfDataSource {
        private final PooledDataSource dataSource;
        private final SettingsInForce settings;

        OfDataSource(PooledDataSource dataSource, Supplier<Map<String, Property>> properties) {
            this.dataSource = dataSource;
            this.settings = new SettingsInForce(properties);
        }

        void refresh() {
            if (!dataSource.isClosed()) {
                settings.refresh(dataSource::pool, this::changeLogin);
            }
        }

        private void changeLogin(Map<String, Property> wanted) {
            Map<String, Property> inForce = settings.inForce;
            // Another database's credentials would be refused by this one.
            if (differs("url", inForce, wanted)) {
                return;
            }
            Map<String, @Nullable String> login = new HashMap<>();
            login.put("username", dataSource.getUsername());
            login.put("password", dataSource.getPassword());
            Map<String, Property> changes = new HashMap<>();
            for (String name : List.of("username", "password")) {
                Property next = wanted.get(name);
                if (!differs(name, inForce, wanted)) {
                    continue;
                }
                // It is gone, or code or Boot's connection details have set it. The other half is of no use alone.
                if (next == null || !isSame(login.get(name), textOf(name, inForce))) {
                    return;
                }
                changes.put(name, next);
                login.put(name, next.text);
            }
            if (changes.isEmpty()) {
                return;
            }
            try {
                dataSource.changeLogin(login.get("username"), login.get("password"));
                inForce.putAll(changes);
            } catch (SQLException refusal) {
                RefreshLog.loginRefused(
                        changes.values().stream().map(Property::key).toList(), refusal);
                // A restart would not help. The next refresh tries again.
                changes.keySet().forEach(name -> wanted.compute(name, (same, refused) -> inForce.get(name)));
            }
        }

        private static boolean isSame(@Nullable String present, @Nullable String typed) {
            return Objects.toString(present, "")
                    .strip()
                    .equals(Objects.toString(typed, "").strip());
        }
    }
}
