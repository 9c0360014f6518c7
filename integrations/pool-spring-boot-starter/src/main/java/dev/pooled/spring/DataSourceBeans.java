package dev.pooled.spring;

import dev.pooled.jdbc.PooledDataSource;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;

/** Configures each {@code PooledDataSource} bean, and shows its pool to the listeners, health and metrics. */
final class DataSourceBeans implements BeanPostProcessor, SmartInitializingSingleton, Ordered {
    private static final String BOOTS_BEAN = "dataSource";
    private static final String PREFIX = "spring.datasource.pooled";

    private final Environment environment;
    private final ObjectProvider<StartedPools> startedPools;

    /** Their pools start when start-up is over, so that other beans may still set options. Guarded by this. */
    private final Map<String, PooledDataSource> waiting = new LinkedHashMap<>();

    private boolean startUpIsOver;

    DataSourceBeans(Environment environment, ObjectProvider<StartedPools> startedPools) {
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
            if (name.equals(BOOTS_BEAN)) {
                var strict = new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter());
                Binder.get(environment).bind(PREFIX, Bindable.ofInstance(dataSource), strict);
            }
            if (!dataSource.isStarted() && dataSource.getName() == null) {
                dataSource.setName(name);
            }
        }
        return bean;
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
