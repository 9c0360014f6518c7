package dev.pooled.spring;

import dev.pooled.Pool;
import dev.pooled.PoolOptions;
import dev.pooled.jdbc.PooledDataSource;
import dev.pooled.option.Option;
import dev.pooled.option.OptionText;
import dev.pooled.option.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;

/** A data source that took settings from properties, and what a refresh does to it. */
final class BoundDataSource {
    /** A property as it was typed. */
    record Property(String key, String text) {}

    private final PooledDataSource dataSource;

    /** Reads its properties, by the {@link #nameOf name} of what they set. */
    private final Supplier<Map<String, Property>> properties;

    private final Map<String, Property> atStart;
    private final Map<String, Property> inForce;
    private @Nullable PoolOptions startingOptions;

    BoundDataSource(PooledDataSource dataSource, Supplier<Map<String, Property>> properties) {
        this.dataSource = dataSource;
        this.properties = properties;
        this.atStart = properties.get();
        this.inForce = new HashMap<>(atStart);
    }

    /** Returns what all spellings of a setting have in common. */
    static String nameOf(String spelling) {
        return Spelling.kebab(spelling).replace("-", "");
    }

    void refresh() {
        if (dataSource.isClosed()) {
            return;
        }
        Map<String, Property> wanted;
        Map<String, Property> before = new HashMap<>(inForce);
        try {
            wanted = properties.get();
            resize(wanted);
        } catch (IllegalArgumentException | BindException problem) {
            RefreshLog.refused(problem);
            return;
        }
        // Another database's credentials would be refused by this one.
        if (!differs("url", inForce, wanted)) {
            replace("username", dataSource.getUsername(), dataSource::setUsername, wanted);
            replace("password", dataSource.getPassword(), dataSource::setPassword, wanted);
        }
        RefreshLog.applied(differences(before, inForce));
        RefreshLog.needRestart(differences(inForce, wanted));
    }

    private void resize(Map<String, Property> wanted) {
        if (!differs("min", inForce, wanted) && !differs("max", inForce, wanted)) {
            return;
        }
        Pool<?> pool = dataSource.pool();
        PoolOptions starting = Objects.requireNonNullElse(startingOptions, pool.options());
        startingOptions = starting;
        Integer min = boundOf(Option.MIN, wanted, starting.min());
        Integer max = boundOf(Option.MAX, wanted, starting.max());
        if (min == null || max == null) {
            return;
        }
        if (min > max) {
            throw new IllegalArgumentException(
                    pool.id() + ": min (" + min + ") must not be greater than max (" + max + ")");
        }
        pool.resize(min, max);
        for (String bound : List.of("min", "max")) {
            inForce.compute(bound, (name, old) -> wanted.get(name));
        }
    }

    /** Null for a key that was there from the start and is gone, since the bean's code may set that bound too. */
    private @Nullable Integer boundOf(Option bound, Map<String, Property> wanted, int starting) {
        Property property = wanted.get(bound.key());
        if (property == null) {
            return atStart.containsKey(bound.key()) ? null : starting;
        }
        try {
            return (Integer) bound.parse(property.text);
        } catch (IllegalArgumentException problem) {
            throw new IllegalArgumentException(OptionText.quote(property.key) + ": " + problem.getMessage());
        }
    }

    /** Leaves alone what did not come from the property, but from code or Boot's connection details. */
    private void replace(String name, @Nullable String present, Consumer<String> setter, Map<String, Property> wanted) {
        Property next = wanted.get(name);
        if (next != null && differs(name, inForce, wanted) && Objects.equals(present, textOf(name, inForce))) {
            setter.accept(next.text);
            inForce.put(name, next);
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
}
