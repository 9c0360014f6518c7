package dev.pooled.spring;

import dev.pooled.Pool;
import dev.pooled.jdbc.PooledDataSource;
import dev.pooled.spring.DataSourceKeys.Names;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.bind.AbstractBindHandler;
import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/**
 * Configures each {@code PooledDataSource} bean, and shows its pool to the listeners, health and metrics. It has the rank
 * of Boot's own binder, so it is in place before a post-processor can ask for a data source.
 */
final class DataSourceBeans
        implements BeanPostProcessor,
                SmartInitializingSingleton,
                ConfigurationPropertiesBindHandlerAdvisor,
                PriorityOrdered {
    private static final String BOOTS_BEAN = "dataSource";
    private static final String BOOT = "spring.datasource";
    private static final String HIKARI = BOOT + ".hikari";
    private static final String POOLED = BOOT + ".pooled";

    /** The keys of Boot's {@code DataSourceProperties}, which often has the same prefix, that no data source takes. */
    private static final List<String> BOOTS_KEYS = List.of(
            "type", "generate-unique-name", "jndi-name", "embedded-database-connection", "connection-fetch", "xa");

    /** HikariCP numbers its unnamed pools with this system property. Sharing it keeps the names apart. */
    private static final String HIKARI_COUNTER = "com.zaxxer.hikari.pool_number";

    private static final boolean HAS_ROUTERS = ClassUtils.isPresent(
            "org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource",
            DataSourceBeans.class.getClassLoader());

    private final ConfigurableListableBeanFactory beans;
    private final ConfigurableEnvironment environment;
    private final ObjectProvider<StartedPools> startedPools;

    /** Their pools start when start-up is over, so that other beans may still set options. Guarded by this. */
    private final List<Found> waiting = new ArrayList<>();

    private final Set<PooledDataSource> seen =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    /** Those that had no name, and were given their path. */
    private final Set<PooledDataSource> unnamed =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    /** The singletons that have properties, by bean name. */
    private final Map<String, SettingsInForce.OfDataSource> bound = new ConcurrentHashMap<>();

    /** By path, so that a bean keeps its number when a refresh replaces it. */
    private final Map<String, String> hikariNames = new ConcurrentHashMap<>();

    private boolean startUpIsOver;

    /** The path is the bean's visible name, followed by any routing keys. */
    private record Found(PooledDataSource dataSource, String beanName, String path, boolean isRouted) {}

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
            if (takesDefaults(name) && !dataSource.isStarted()) {
                Map<String, String> defaults = new EnvironmentSettings(environment).defaults(false);
                dataSource.configurePoolDefaults(
                        pool -> pool.configure(defaults, EnvironmentSettings.DEFAULTS.prefix()));
            }
            // Both before the keys are applied, while the data source has only what its bean method gave it.
            Map<String, String> fromCode = dataSource.optionsFromSetters();
            String loginPrefix = loginPrefixOf(name, dataSource);
            Supplier<DataSourceKeys> reading = () -> keysOf(name, dataSource, fromCode, loginPrefix);
            DataSourceKeys keys = reading.get();
            keys.applyTo(dataSource);
            keys.log(ScopedBeans.visibleName(name));
            if (beans.containsBeanDefinition(name)
                    && beans.getBeanDefinition(name).isSingleton()
                    && (name.equals(BOOTS_BEAN) || ownPrefixOf(name) != null || loginPrefix != null)) {
                bound.put(
                        name,
                        new SettingsInForce.OfDataSource(
                                dataSource, () -> reading.get().all()));
            }
            nameIfUnnamed(dataSource, ScopedBeans.visibleName(name));
        }
        return bean;
    }

    /** Keeps Boot from binding a data source again, which would stumble over HikariCP's bare milliseconds. */
    @Override
    public BindHandler apply(BindHandler usual) {
        return new AbstractBindHandler(usual) {
            @Override
            @SuppressWarnings("NullAway") // Null skips the binding, which only Boot 4 declares.
            public <T> Bindable<T> onStart(ConfigurationPropertyName name, Bindable<T> target, BindContext context) {
                return isBound(target, context) ? null : super.onStart(name, target, context);
            }

            @Override
            public void onFinish(ConfigurationPropertyName name, Bindable<?> target, BindContext context, Object result)
                    throws Exception {
                if (!isBound(target, context)) {
                    super.onFinish(name, target, context, result);
                }
            }
        };
    }

    private static boolean isBound(Bindable<?> target, BindContext context) {
        Supplier<?> instance = context.getDepth() == 0 ? target.getValue() : null;
        return instance != null && instance.get() instanceof PooledDataSource;
    }

    /** A bean that takes no properties has had its options set in code. */
    private boolean takesDefaults(String name) {
        return isMadeByBoot(name) || ownPrefixOf(name) != null;
    }

    private boolean isMadeByBoot(String name) {
        Method maker = beans.containsBeanDefinition(name)
                        && beans.getMergedBeanDefinition(name) instanceof RootBeanDefinition definition
                ? definition.getResolvedFactoryMethod()
                : null;
        return maker != null && maker.getDeclaringClass().getName().startsWith("org.springframework.boot.");
    }

    private @Nullable String ownPrefixOf(String name) {
        ConfigurationProperties annotation = beans.containsBeanDefinition(name)
                ? beans.findAnnotationOnBean(name, ConfigurationProperties.class, false)
                : null;
        return annotation == null ? null : annotation.prefix();
    }

    /** The prefix of the bean that a data source has its URL from, such as a second {@code DataSourceProperties}. */
    private @Nullable String loginPrefixOf(String name, PooledDataSource dataSource) {
        String url = dataSource.getUrl();
        // A binder tolerates a placeholder that is not set, as Boot does for a URL that something else overrides.
        return Arrays.stream(beans.getDependenciesForBean(name))
                .map(this::ownPrefixOf)
                .filter(prefix -> StringUtils.hasText(prefix)
                        && url != null
                        && url.equals(Binder.get(environment)
                                .bind(prefix + ".url", String.class)
                                .orElse("")
                                .strip()))
                .findFirst()
                .orElse(null);
    }

    private DataSourceKeys keysOf(
            String name, PooledDataSource dataSource, Map<String, String> fromCode, @Nullable String loginPrefix) {
        DataSourceKeys keys = new DataSourceKeys(environment, dataSource.getClass());
        String prefix = ownPrefixOf(name);
        boolean isMain =
                ScopedBeans.visibleName(name).equals(BOOTS_BEAN) || BOOT.equals(prefix) || HIKARI.equals(prefix);
        if (takesDefaults(name)) {
            keys.inheritDefaults(new EnvironmentSettings(environment).defaults(false));
        }
        keys.inheritFromCode(fromCode);
        if (loginPrefix != null || isMain) {
            keys.inheritLogin(Objects.requireNonNullElse(loginPrefix, BOOT));
        }
        if (prefix != null && !prefix.equals(HIKARI)) {
            keys.read(prefix, Names.BOTH, key -> isReadElsewhere(key, prefix));
        }
        if (isMain && (isMadeByBoot(name) || BOOT.equals(prefix) || HIKARI.equals(prefix))) {
            keys.read(HIKARI, Names.HIKARI, key -> false);
            if (isMadeByBoot(name) && hasConnectionDetails(name)) {
                keys.dropLogin();
            }
        }
        if (isMain) {
            keys.read(POOLED, Names.POOLED, key -> false);
        }
        keys.completeSizes();
        return keys;
    }

    /** Those of a test container, for one. Boot lets them win over HikariCP's keys. Their package differs in Boot 4. */
    private boolean hasConnectionDetails(String name) {
        return Arrays.stream(beans.getDependenciesForBean(name))
                .filter(beans::containsBean)
                .map(beans::getType)
                .filter(type -> type != null && !type.getSimpleName().equals("PropertiesJdbcConnectionDetails"))
                .flatMap(type -> ClassUtils.getAllInterfacesForClassAsSet(type).stream())
                .anyMatch(type -> type.getSimpleName().equals("JdbcConnectionDetails"));
    }

    /** Says whether the key is Boot's, or lies in a section inside the prefix that another bean binds. */
    private boolean isReadElsewhere(ConfigurationPropertyName key, String prefix) {
        if (prefix.isEmpty() || (prefix.equals(BOOT) && key.getNumberOfElements() > 3)) {
            return true;
        }
        return Stream.concat(
                        BOOTS_KEYS.stream().map(name -> prefix + "." + name),
                        Arrays.stream(beans.getBeanDefinitionNames())
                                .map(this::ownPrefixOf)
                                .filter(other -> other != null && other.startsWith(prefix + ".")))
                .map(ConfigurationPropertyName::of)
                .anyMatch(other -> other.equals(key) || other.isAncestorOf(key));
    }

    /** The beans whose properties {@link #refresh} sees to. */
    List<String> boundNames() {
        return List.copyOf(bound.keySet());
    }

    void refresh() {
        bound.values().forEach(SettingsInForce.OfDataSource::refresh);
    }

    private void nameIfUnnamed(PooledDataSource dataSource, String name) {
        if (!dataSource.isStarted() && dataSource.getName() == null) {
            dataSource.setName(name);
            unnamed.add(dataSource);
        }
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof PooledDataSource dataSource) {
            follow(new Found(dataSource, name, ScopedBeans.visibleName(name), false));
        } else if (HAS_ROUTERS && bean instanceof DataSource && !(bean instanceof ScopedObject)) {
            RoutingTargets.visit(bean, ScopedBeans.visibleName(name), (path, target) -> {
                // A scoped bean's pools come here one by one.
                if (!(target instanceof ScopedObject)) {
                    String plainPath = path.replaceAll("[^\\p{L}\\p{N}._-]", "_");
                    nameIfUnnamed(target, plainPath);
                    follow(new Found(target, name, plainPath, true));
                }
            });
        }
        return bean;
    }

    private void follow(Found found) {
        if (seen.add(found.dataSource) && !postpone(found)) {
            adopt(found);
        }
    }

    private synchronized boolean postpone(Found found) {
        if (!startUpIsOver) {
            waiting.add(found);
        }
        return !startUpIsOver;
    }

    @Override
    public void afterSingletonsInstantiated() {
        List<Found> due;
        synchronized (this) {
            startUpIsOver = true;
            due = new ArrayList<>(waiting);
            waiting.clear();
        }
        // HikariCP numbers pools as they are first used, which Boot's own nearly always is.
        due.sort(Comparator.comparing(found -> !found.path.equals(BOOTS_BEAN)));
        due.forEach(this::adopt);
    }

    private void adopt(Found found) {
        if (!found.dataSource.isClosed()) {
            Pool<?> pool = found.dataSource.pool();
            startedPools.ifAvailable(
                    pools -> pools.adoptDataSource(pool, found.beanName, hikariNameOf(found, pool), found.isRouted));
        }
    }

    private String hikariNameOf(Found found, Pool<?> pool) {
        // One that had started before it was found has the runtime's number.
        boolean hasNoName = (unnamed.contains(found.dataSource) && pool.id().equals(found.path))
                || (found.dataSource.getName() == null && pool.id().matches("pool-[0-9]+"));
        if (!hasNoName) {
            return pool.id();
        }
        String bootsName = isMadeByBoot(found.beanName) ? environment.getProperty(BOOT + ".name") : null;
        return StringUtils.hasText(bootsName)
                ? Objects.requireNonNull(bootsName)
                : hikariNames.computeIfAbsent(found.path, path -> nextHikariName());
    }

    private static String nextHikariName() {
        synchronized (System.getProperties()) {
            int number = Integer.getInteger(HIKARI_COUNTER, 0) + 1;
            System.setProperty(HIKARI_COUNTER, String.valueOf(number));
            return "HikariPool-" + number;
        }
    }
}
