package dev.pooled.spring;

import dev.pooled.jdbc.PooledDataSource;
import dev.pooled.option.Option;
import dev.pooled.spring.BoundDataSource.Property;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.IgnoreTopLevelConverterNotFoundBindHandler;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.Ordered;
import org.springframework.core.env.ConfigurableEnvironment;

/** Configures each {@code PooledDataSource} bean, and shows its pool to the listeners, health and metrics. */
final class DataSourceBeans implements BeanPostProcessor, SmartInitializingSingleton, Ordered {
    private static final String BOOTS_BEAN = "dataSource";
    private static final String PREFIX = "spring.datasource.pooled";
    private static final List<String> BOOTS_SETTINGS = List.of("url", "username", "password", "driver-class-name");

    /** A YAML section whose lines are all commented out is a key with no text. */
    private static final BindHandler ALLOWS_EMPTY_SECTION = new IgnoreTopLevelConverterNotFoundBindHandler();

    private final ConfigurableListableBeanFactory beans;
    private final ConfigurableEnvironment environment;
    private final ObjectProvider<StartedPools> startedPools;

    /** Their pools start when start-up is over, so that other beans may still set options. Guarded by this. */
    private final Map<String, PooledDataSource> waiting = new LinkedHashMap<>();

    /** The singletons that have properties, by bean name. */
    private final Map<String, BoundDataSource> bound = new ConcurrentHashMap<>();

    private boolean startUpIsOver;

    DataSourceBeans(
            ConfigurableListableBeanFactory beans,
            ConfigurableEnvironment environment,
            ObjectProvider<StartedPools> startedPools) {
        this.beans = beans;
        this.environment = environment;
        this.startedPools = startedPools;
    }

    /** Before those that wrap a data source. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof PooledDataSource dataSource) {
            String visibleName = ScopedBeans.visibleName(name);
            if (isMadeByBoot(name)) {
                Map<String, String> defaults = new EnvironmentSettings(environment).defaults(false);
                dataSource.configurePool(pool -> pool.configure(defaults, EnvironmentSettings.DEFAULTS.prefix()));
            }
            if (visibleName.equals(BOOTS_BEAN)) {
                var strict = new NoUnboundElementsBindHandler(ALLOWS_EMPTY_SECTION, new UnboundElementsSourceFilter());
                Binder.get(environment).bind(PREFIX, Bindable.ofInstance(dataSource), strict);
            }
            if (!dataSource.isStarted() && dataSource.getName() == null) {
                dataSource.setName(visibleName);
            }
            if (beans.containsBeanDefinition(name)
                    && beans.getBeanDefinition(name).isSingleton()
                    && (name.equals(BOOTS_BEAN) || ownPrefixOf(name) != null)) {
                bound.put(name, new BoundDataSource(dataSource, () -> propertiesOf(name)));
            }
        }
        return bean;
    }

    /** An application's own bean has had its options set by now, and defaults would override them. */
    private boolean isMadeByBoot(String name) {
        Method maker = beans.containsBeanDefinition(name)
                        && beans.getMergedBeanDefinition(name) instanceof RootBeanDefinition definition
                ? definition.getResolvedFactoryMethod()
                : null;
        return maker != null && maker.getDeclaringClass().getName().startsWith("org.springframework.boot.");
    }

    private @Nullable String ownPrefixOf(String name) {
        ConfigurationProperties annotation = beans.findAnnotationOnBean(name, ConfigurationProperties.class);
        return annotation == null ? null : annotation.prefix();
    }

    /** Reads them in the order in which they were applied, so that the one that won comes last. */
    private Map<String, Property> propertiesOf(String name) {
        Binder binder = Binder.get(environment);
        Map<String, Property> properties = new HashMap<>();
        if (isMadeByBoot(name)) {
            properties.putAll(under(EnvironmentSettings.DEFAULTS.prefix(), binder));
            properties.remove(BoundDataSource.nameOf(Option.MAX_PER_KEY.key()));
        }
        if (name.equals(BOOTS_BEAN)) {
            for (String setting : BOOTS_SETTINGS) {
                String key = "spring.datasource." + setting;
                binder.bind(key, String.class)
                        .ifBound(text -> properties.put(BoundDataSource.nameOf(setting), new Property(key, text)));
            }
        }
        String ownPrefix = ownPrefixOf(name);
        if (ownPrefix != null) {
            properties.putAll(under(ownPrefix, binder));
        }
        if (name.equals(BOOTS_BEAN)) {
            properties.putAll(under(PREFIX, binder));
        }
        return properties;
    }

    private static Map<String, Property> under(String prefix, Binder binder) {
        Map<String, Property> properties = new HashMap<>();
        binder.bind(prefix, Bindable.mapOf(String.class, String.class), ALLOWS_EMPTY_SECTION)
                .ifBound(all -> all.forEach((key, text) ->
                        properties.putIfAbsent(BoundDataSource.nameOf(key), new Property(prefix + "." + key, text))));
        return properties;
    }

    /** The beans whose properties {@link #refresh} sees to. */
    List<String> boundNames() {
        return List.copyOf(bound.keySet());
    }

    void refresh() {
        bound.values().forEach(BoundDataSource::refresh);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof PooledDataSource dataSource && !postpone(name, dataSource)) {
            adopt(name, dataSource);
        }
        return bean;
    }

    private synchronized boolean postpone(String name, PooledDataSource dataSource) {
        if (!startUpIsOver) {
            waiting.put(name, dataSource);
        }
        return !startUpIsOver;
    }

    @Override
    public void afterSingletonsInstantiated() {
        Map<String, PooledDataSource> due;
        synchronized (this) {
            startUpIsOver = true;
            due = new LinkedHashMap<>(waiting);
            waiting.clear();
        }
        due.forEach(this::adopt);
    }

    private void adopt(String name, PooledDataSource dataSource) {
        if (!dataSource.isClosed()) {
            var pool = dataSource.pool();
            startedPools.ifAvailable(pools -> pools.postProcessAfterInitialization(pool, name));
        }
    }
}
