package dev.pooled.spring;

import dev.pooled.ManagedPool;
import dev.pooled.PoolListener;
import dev.pooled.PoolRegistry;
import dev.pooled.support.GeneratedBase;
import dev.pooled.support.Hosting;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.cloud.context.properties.ConfigurationPropertiesRebinder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.ConfigurableEnvironment;

/** The beans that any pool bean needs. Generated configuration classes import it, so a test slice has it too. */
@AutoConfiguration
@EnableConfigurationProperties
public final class PoolBeansAutoConfiguration {
    private static final String REGISTRY = "poolRegistry";

    PoolBeansAutoConfiguration() {}

    /** As a post-processor, it is made before any ordinary bean, and so before their pools. */
    @Bean
    static StartedPools startedPools(ConfigurableListableBeanFactory beans, ObjectProvider<PoolListener> listeners) {
        Hosting.detectContainerLock(SingletonLock::shutsOutOtherThreads);
        return new StartedPools(beans, listeners);
    }

    /** Never lazy, so that a bad setting stops start-up and not the first request. */
    @Bean
    @Lazy(false)
    CurrentSettings pooledSettings(
            ConfigurableListableBeanFactory beans,
            ConfigurableEnvironment environment,
            ObjectProvider<PoolProperties> pools) {
        return new CurrentSettings(
                environment,
                pools.stream().toList(),
                hasBean(beans, PoolLimits.class),
                hasBean(beans, PoolAutoConfiguration.class));
    }

    private static boolean hasBean(ConfigurableListableBeanFactory beans, Class<?> type) {
        return beans.getBeanNamesForType(type, false, false).length > 0;
    }

    @Bean
    PoolConfigurer poolConfigurer(
            ConfigurableListableBeanFactory beans, StartedPools startedPools, CurrentSettings settings) {
        return new PoolConfigurer(beans, startedPools, settings);
    }

    @Bean
    PoolLifecycle pooledLifecycle(ConfigurableApplicationContext context, StartedPools startedPools) {
        return PoolLifecycle.of(context, startedPools);
    }

    /** The container closes each pool after the beans that use it. Closing the registry would do so too early. */
    @Bean(name = REGISTRY, destroyMethod = "")
    @ConditionalOnMissingBean
    PoolRegistry poolRegistry(ConfigurableListableBeanFactory beans) {
        PoolRegistry registry = new PoolRegistry();
        for (String name : beans.getBeanNamesForType(ManagedPool.class, false, true)) {
            ManagedPool pool = beans.getBean(name, ManagedPool.class);
            beans.registerDependentBean(name, REGISTRY);
            if (PoolKinds.isReal(pool) && !registry.all().contains(pool)) {
                PoolKinds.register(registry, pool, itemType(beans, ScopedBeans.declarationOf(name, beans), pool));
            }
        }
        return registry;
    }

    private static Class<?> itemType(ConfigurableListableBeanFactory beans, String name, ManagedPool pool) {
        if (pool instanceof GeneratedBase generated) {
            return generated.itemType();
        }
        return beans.containsBeanDefinition(name)
                ? PoolKinds.itemTypeOf(beans.getMergedBeanDefinition(name).getResolvableType())
                        .toClass()
                : Object.class;
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.cloud.context.environment.EnvironmentChangeEvent")
    static class Refresh {
        @Bean
        RefreshListener pooledRefreshListener(
                ConfigurableEnvironment environment,
                CurrentSettings settings,
                StartedPools pools,
                ObjectProvider<DataSourceBeans> dataSources,
                ObjectProvider<ConfigurationPropertiesRebinder> rebinder) {
            return new RefreshListener(environment, settings, pools, dataSources, rebinder);
        }
    }
}
