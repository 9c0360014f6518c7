package dev.pooled.spring;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.cloud.context.properties.ConfigurationPropertiesRebinder;
import org.springframework.context.ApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Passes a Spring Cloud refresh on to the pools and data sources. */
final class RefreshListener implements ApplicationListener<EnvironmentChangeEvent>, Ordered {
    private static final String NEVER_REBOUND = "spring.cloud.refresh.never-refreshable";
    private static final String SOURCE = "pooledDataSources";

    private final ConfigurableEnvironment environment;
    private final CurrentSettings settings;
    private final StartedPools pools;
    private final ObjectProvider<DataSourceBeans> dataSources;
    private final ObjectProvider<ConfigurationPropertiesRebinder> rebinder;

    RefreshListener(
            ConfigurableEnvironment environment,
            CurrentSettings settings,
            StartedPools pools,
            ObjectProvider<DataSourceBeans> dataSources,
            ObjectProvider<ConfigurationPropertiesRebinder> rebinder) {
        this.environment = environment;
        this.settings = settings;
        this.pools = pools;
        this.dataSources = dataSources;
        this.rebinder = rebinder;
    }

    /** Before Spring Cloud's rebinder. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE - 1;
    }

    @Override
    public synchronized void onApplicationEvent(EnvironmentChangeEvent event) {
        List<String> notToRebind = new ArrayList<>();
        for (PoolProperties refused : settings.refresh(pools.pools(), event.getKeys())) {
            notToRebind.add(AopProxyUtils.ultimateTargetClass(refused).getName());
        }
        dataSources.ifAvailable(all -> {
            notToRebind.addAll(all.boundNames());
            all.refresh();
        });
        rebinder.ifAvailable(cloud -> exempt(notToRebind, cloud));
    }

    /**
     * The rebinder calls every setter again, and a failure ends the refresh for all other beans. A running data source
     * refuses that, as HikariCP would, and a bad value may not bind.
     */
    private void exempt(List<String> beanOrClassNames, ConfigurationPropertiesRebinder cloud) {
        environment.getPropertySources().remove(SOURCE);
        if (!beanOrClassNames.isEmpty()) {
            List<String> exempt = new ArrayList<>(cloud.getNeverRefreshable());
            exempt.addAll(beanOrClassNames);
            environment
                    .getPropertySources()
                    .addFirst(new MapPropertySource(SOURCE, Map.of(NEVER_REBOUND, String.join(",", exempt))));
        }
    }
}
