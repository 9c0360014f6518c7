package dev.pooled.spring;

import static dev.pooled.option.OptionText.quote;

import dev.pooled.jdbc.PooledDataSource;
import dev.pooled.option.Option;
import dev.pooled.option.Spelling;
import dev.pooled.spring.SettingsInForce.Property;
import java.beans.PropertyDescriptor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.BeanWrapper;
import org.springframework.beans.BeanWrapperImpl;
import org.springframework.beans.BeansException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.IgnoreTopLevelConverterNotFoundBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.StringUtils;

/** One reading of a data source's keys, in Pooled's names and HikariCP's. What is read later wins. */
final class DataSourceKeys {
    private static final Log LOG = LogFactory.getLog(DataSourceKeys.class);
    private static final String DRIVER_PROPERTIES = HikariKey.DATA_SOURCE_PROPERTIES.instead;
    private static final List<String> LOGIN = List.of("url", "username", "password", "driver-class-name");
    private static final int DEFAULT_MAX = 10;

    /** Whose names the keys under a prefix have. */
    enum Names {
        POOLED,
        HIKARI,
        BOTH
    }

    private final ConfigurableEnvironment environment;
    private final Binder binder;

    /** The properties of the data source that text can set, by their names in kebab case. */
    private final Map<String, PropertyDescriptor> setters;

    /** What the data source gets by other ways. It is here to be compared at a refresh. */
    private final Map<String, Property> inherited = new HashMap<>();

    /** By setting, or by {@code driver-properties.<name>}. */
    private final Map<String, Property> own = new TreeMap<>();

    private final List<Property> fromHikari = new ArrayList<>();
    private final Set<String> unused = new TreeSet<>();

    DataSourceKeys(ConfigurableEnvironment environment, Class<?> dataSourceType) {
        this.environment = environment;
        this.binder = Binder.get(environment);
        this.setters = settersOf(dataSourceType);
    }

    static Map<String, PropertyDescriptor> settersOf(Class<?> dataSourceType) {
        Map<String, PropertyDescriptor> setters = new TreeMap<>();
        for (PropertyDescriptor property : BeanUtils.getPropertyDescriptors(dataSourceType)) {
            String name = Spelling.kebab(property.getName());
            if (property.getWriteMethod() != null
                    && (name.equals(DRIVER_PROPERTIES) || BeanUtils.isSimpleProperty(property.getPropertyType()))) {
                setters.put(name, property);
            }
        }
        return setters;
    }

    /** Takes the keys under {@code pooled.defaults}, with their texts. */
    void inheritDefaults(Map<String, String> defaults) {
        defaults.forEach((key, text) -> inherited.put(
                Spelling.kebab(
                        EnvironmentSettings.DEFAULTS.optionOf(key).orElseThrow().key()),
                new Property(key, text)));
    }

    /** Takes the options that the bean's code has set, which override the defaults. */
    void inheritFromCode(Map<String, String> options) {
        options.forEach((option, text) ->
                inherited.put(Spelling.kebab(option), new Property("set" + StringUtils.capitalize(option), text)));
    }

    /** Takes the login that another bean reads for the data source. */
    void inheritLogin(String prefix) {
        LOGIN.forEach(name -> inherited.putAll(textsOf(prefix + "." + name, name)));
    }

    /** Forgets the keys read so far that say where to connect, and as whom. */
    void dropLogin() {
        LOGIN.forEach(own::remove);
    }

    /** Reads the keys under a prefix, and sees to it that none is dropped silently unless something else reads it. */
    void read(String prefix, Names names, Predicate<ConfigurationPropertyName> isReadElsewhere) {
        String start = prefix.isEmpty() ? "" : prefix + ".";
        Map<String, Map<String, Property>> found = new LinkedHashMap<>();
        for (HikariKey key : names == Names.POOLED ? new HikariKey[0] : HikariKey.values()) {
            boolean hasOtherMeaning =
                    names == Names.BOTH && setters.containsKey(key.key()) && key.fate != HikariKey.Fate.TAKEN_OVER;
            if (!hasOtherMeaning) {
                Map<String, Property> texts =
                        textsOf(start + key.key(), key.fate == HikariKey.Fate.TAKEN_OVER ? key.instead : "");
                found.put(key.key(), texts);
                texts.forEach((name, property) -> take(key, name, property, names));
            }
        }
        for (String name : names == Names.HIKARI ? Set.<String>of() : setters.keySet()) {
            if (!found.containsKey(name)) {
                Map<String, Property> texts = textsOf(start + name, name);
                found.put(name, texts);
                own.putAll(texts);
            }
        }
        checkForStrays(prefix, names, found, isReadElsewhere);
    }

    private void take(HikariKey key, String name, Property typed, Names names) {
        if (key.fate == HikariKey.Fate.TAKEN_OVER) {
            Property property = new Property(typed.key(), key.translation.apply(typed.text()));
            if (key != HikariKey.POOL_NAME || !typed.text().isBlank()) {
                own.put(name, property);
            }
            // Where both kinds of name mix, idle-timeout=5m is Pooled's own.
            if (names == Names.HIKARI || !setters.containsKey(key.key()) || !property.equals(typed)) {
                fromHikari.add(property);
            }
        } else if (key.fate == HikariKey.Fate.LOGGED) {
            unused.add(quote(typed.key()) + " (" + key.instead + ")");
        } else if (!typed.text().isBlank()) {
            throw new PoolSetupException(
                    quote(typed.key()) + " is a setting of HikariCP that Pooled cannot take over",
                    "Remove it, and use " + key.instead + " of the PooledDataSource");
        }
    }

    private Map<String, Property> textsOf(String key, String name) {
        Map<String, Property> texts = new HashMap<>();
        if (key.endsWith("-properties")) {
            // The handler allows a YAML section whose lines are all commented out.
            binder.bind(
                            key,
                            Bindable.mapOf(String.class, String.class),
                            new IgnoreTopLevelConverterNotFoundBindHandler())
                    .ifBound(all -> all.forEach(
                            (entry, text) -> texts.put(name + "." + entry, new Property(key + "." + entry, text))));
        } else {
            binder.bind(key, String.class).ifBound(text -> texts.put(name, new Property(asTyped(key), text)));
        }
        return texts;
    }

    private String asTyped(String key) {
        ConfigurationPropertyName name = ConfigurationPropertyName.of(key);
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            ConfigurationProperty property = source.getConfigurationProperty(name);
            if (property != null) {
                return property.getOrigin() instanceof PropertySourceOrigin origin ? origin.getPropertyName() : key;
            }
        }
        return key;
    }

    private void checkForStrays(
            String prefix,
            Names names,
            Map<String, Map<String, Property>> found,
            Predicate<ConfigurationPropertyName> isReadElsewhere) {
        ConfigurationPropertyName root = ConfigurationPropertyName.of(prefix);
        for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
            if (!(source instanceof IterableConfigurationPropertySource listed)) {
                continue;
            }
            for (ConfigurationPropertyName key : listed.filter(root::isAncestorOf)) {
                List<String> words = IntStream.range(root.getNumberOfElements(), key.getNumberOfElements())
                        .mapToObj(index -> key.getElement(index, Form.UNIFORM))
                        .toList();
                ConfigurationProperty property = listed.getConfigurationProperty(key);
                if (property == null
                        || property.getValue().toString().isEmpty()
                        || found.entrySet().stream().anyMatch(each -> explains(each.getKey(), each.getValue(), words))
                        || isReadElsewhere.test(key)) {
                    continue;
                }
                String hint = "Did you mean " + Spelling.nearest(String.join("", words), found.keySet()) + "?";
                if (names == Names.HIKARI) {
                    unused.add(quote(key.toString()) + " (HikariCP ignores it too. " + hint + ")");
                } else if (names == Names.BOTH
                        && source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource) {
                    // Kubernetes gives every container variables such as APP_REPORTS_SERVICE_HOST.
                    unused.add(quote(key.toString()) + " (a variable that names no setting. " + hint + ")");
                } else {
                    throw new PoolSetupException(
                            quote(key.toString()) + " names no setting of a data source",
                            hint + " Correct the key, or move it out of " + prefix + " if something else reads it");
                }
            }
        }
    }

    /** A variable's underscores divide a name into several words, and a map's entries follow its name. */
    private static boolean explains(String name, Map<String, Property> bound, List<String> words) {
        String joined = String.join("", words);
        String known = name.replace("-", "");
        return !bound.isEmpty()
                && (name.endsWith("-properties") ? joined.startsWith(known) && words.size() > 1 : joined.equals(known));
    }

    /** Adds what HikariCP's sizes imply, once all keys are read. */
    void completeSizes() {
        Map<String, Property> all = all();
        Property max = all.get("max");
        Property min = all.get("min");
        Property cause = min != null ? min : max;
        if (cause == null || !fromHikari.contains(cause)) {
            return;
        }
        int size = max == null ? DEFAULT_MAX : numberOf(max, Integer.MAX_VALUE);
        boolean fixed = min == null || numberOf(min, 0) >= size;
        if (fixed && size != Integer.MAX_VALUE) {
            imply("min", cause, String.valueOf(size));
        }
        // HikariCP fills in the background, and lets no connection within its minimum time out.
        if (!all.containsKey("fail-fast")) {
            imply("fail-fast", cause, "false");
        }
        Property idle = all.get("idle-timeout");
        if (idle == null && !fixed) {
            imply("idle-timeout", cause, "10m");
        } else if (idle != null && fixed && fromHikari.contains(idle)) {
            imply("idle-timeout", idle, "none");
        }
    }

    private void imply(String name, Property cause, String text) {
        Property implied = new Property(cause.key(), text);
        own.put(name, implied);
        fromHikari.add(implied);
    }

    /** The setter reports a text that is no number. */
    private static int numberOf(Property property, int otherwise) {
        String text = property.text().strip();
        return text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : otherwise;
    }

    Map<String, Property> all() {
        Map<String, Property> all = new HashMap<>(inherited);
        all.putAll(own);
        return all;
    }

    void applyTo(PooledDataSource dataSource) {
        BeanWrapper bean = new BeanWrapperImpl(dataSource);
        bean.setConversionService(ApplicationConversionService.getSharedInstance());
        Map<String, String> forDriver = new HashMap<>(dataSource.getDriverProperties());
        own.forEach((name, property) -> {
            if (name.startsWith(DRIVER_PROPERTIES + ".")) {
                forDriver.put(name.substring(DRIVER_PROPERTIES.length() + 1), property.text());
                return;
            }
            try {
                bean.setPropertyValue(Objects.requireNonNull(setters.get(name)).getName(), property.text());
            } catch (BeansException refused) {
                throw new PoolSetupException(
                        quote(property.key()) + ": "
                                + refused.getMostSpecificCause().getMessage(),
                        "Correct the value");
            }
        });
        if (!forDriver.equals(dataSource.getDriverProperties())) {
            dataSource.setDriverProperties(forDriver);
        }
    }

    /** Shows the values of pool options alone, since any other may hold a secret. */
    void log(String beanName) {
        List<String> takenOver = new ArrayList<>();
        own.forEach((name, property) -> {
            if (fromHikari.contains(property)) {
                boolean isOption = Arrays.stream(Option.values())
                        .anyMatch(option -> Spelling.kebab(option.key()).equals(name));
                takenOver.add(quote(property.key()) + " as " + quote(isOption ? name + "=" + property.text() : name));
            }
        });
        if (!takenOver.isEmpty()) {
            LOG.info(beanName + " has taken over HikariCP's " + String.join(", ", takenOver));
        }
        if (!unused.isEmpty()) {
            LOG.warn(beanName + " has no use for " + String.join(", ", unused));
        }
    }
}
