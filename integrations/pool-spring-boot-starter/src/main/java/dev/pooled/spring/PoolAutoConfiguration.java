package dev.pooled.spring;

import dev.pooled.KeyedPool;
import dev.pooled.ManagedPool;
import dev.pooled.Pool;
import dev.pooled.PoolRegistry;
import dev.pooled.micrometer.MicrometerPoolMetrics;
import dev.pooled.support.GeneratedBase;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.ConfigurableEnvironment;

/** The beans that all pools share: the check of their settings, the registry, health and metrics. */
@AutoConfiguration
@EnableConfigurationProperties
public final class PoolAutoConfiguration {
    private static final String REGISTRY = "poolRegistry";

    PoolAutoConfiguration() {}

    @Bean
    static StartedPools startedPools(ConfigurableListableBeanFactory beans) {
        return new StartedPools(beans);
    }

    /** Never lazy, so that a bad setting stops start-up and not the first request. */
    @Bean
    @Lazy(false)
    PoolConfigurer poolConfigurer(
            ConfigurableListableBeanFactory beans,
            StartedPools startedPools,
            ConfigurableEnvironment environment,
            ObjectProvider<PoolProperties> pools) {
        return new PoolConfigurer(
                beans,
                startedPools,
                EnvironmentSettings.read(
                        environment,
                        pools.stream().toList(),
                        beans.getBeanNamesForType(PoolLimits.class, false, false).length > 0));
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
                PoolKinds.register(registry, pool, itemType(beans, name, pool));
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
    @ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
    static class Metrics {
        /** Binds when start-up is over, because a meter registry may itself depend on a pool. */
        @Bean
        SmartInitializingSingleton poolMeters(StartedPools pools, ObjectProvider<MeterRegistry> registries) {
            return () -> {
                // Boot's primary registry forwards to the others.
                MeterRegistry primary = registries.getIfUnique();
                for (MeterRegistry registry : primary == null ? registries : List.of(primary)) {
                    pools.follow(pool -> metricsOf(pool).bindTo(registry));
                }
            };
        }

        private static MicrometerPoolMetrics metricsOf(ManagedPool pool) {
            return pool instanceof KeyedPool<?, ?> keyed
                    ? new MicrometerPoolMetrics(keyed)
                    : new MicrometerPoolMetrics((Pool<?>) pool);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    @org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator("pools")
    static class Boot3Health {
        @Bean
        @ConditionalOnMissingBean(name = "poolsHealthIndicator")
        org.springframework.boot.actuate.health.HealthIndicator poolsHealthIndicator(StartedPools pools) {
            return () -> {
                PoolHealth health = PoolHealth.of(pools.pools());
                return org.springframework.boot.actuate.health.Health.status(health.status())
                        .withDetails(health.details())
                        .build();
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator("pools")
    static class Boot4Health {
        @Bean
        @ConditionalOnMissingBean(name = "poolsHealthIndicator")
        org.springframework.boot.health.contributor.HealthIndicator poolsHealthIndicator(StartedPools pools) {
            return () -> {
                PoolHealth health = PoolHealth.of(pools.pools());
                return org.springframework.boot.health.contributor.Health.status(health.status())
                        .withDetails(health.details())
                        .build();
            };
        }
    }
}
