package dev.pooled.spring;

import dev.pooled.jdbc.PoolOwner;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.jdbc.DataSourceUnwrapper;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Settings, health and metrics for each {@code PooledDataSource}. Boot makes the bean itself, from
 * {@code spring.datasource.type} and its connection details.
 */
@AutoConfiguration(
        beforeName = {
            "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration",
            "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration"
        })
// On the module path, an application that has no data source does not resolve pool-jdbc.
@ConditionalOnClass(name = "dev.pooled.jdbc.PooledDataSource")
public final class PooledDataSourceAutoConfiguration {
    PooledDataSourceAutoConfiguration() {}

    @Bean
    static DataSourceBeans pooledDataSourceBeans(
            ConfigurableListableBeanFactory beans,
            ConfigurableEnvironment environment,
            ObjectProvider<StartedPools> startedPools) {
        return new DataSourceBeans(beans, environment, startedPools);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider")
    static class Metadata {
        @Bean
        DataSourcePoolMetadataProvider pooledDataSourceMetadataProvider() {
            return dataSource -> {
                PoolOwner owner = DataSourceUnwrapper.unwrap(dataSource, PoolOwner.class);
                return owner == null ? null : new DataSourceMetadata(owner);
            };
        }
    }
}
