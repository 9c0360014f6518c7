package dev.pooled.spring;

import dev.pooled.ItemFactory;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** What the bean method of a generated pool takes from the container. Not for application code. */
public final class PoolConfigurer {
    private final ConfigurableListableBeanFactory beans;
    private final StartedPools startedPools;
    private final Map<String, Map<String, String>> settingsById;

    PoolConfigurer(
            ConfigurableListableBeanFactory beans,
            StartedPools startedPools,
            Map<String, Map<String, String>> settingsById) {
        this.beans = beans;
        this.startedPools = startedPools;
        this.settingsById = settingsById;
    }

    /** Returns a customizer that applies the pool's properties, its strategy bean and the listener beans. */
    public <T> Consumer<PoolBuilder<T>> customizer(
            Class<? extends Pool<T>> poolType, PoolProperties properties, ItemFactory<T> factory) {
        String id = properties.poolId();
        return builder -> {
            builder.configure(Objects.requireNonNull(settingsById.get(id), id));
            new StrategyBeans<>(beans, poolType).choose(factory).ifPresent(name -> {
                builder.preparation(StrategyBeans.get(beans, name));
                outlivePool(name, poolType);
            });
            beans.getBeansOfType(PoolLimits.class).forEach((name, limits) -> {
                limits.limitOf(id).ifPresent(builder::limit);
                outlivePool(name, poolType);
            });
            startedPools.listenFromStart(id, builder);
        };
    }

    /** Returns a factory whose items are prototype beans, which the container wires and destroys. */
    public <T> ItemFactory<T> prototypes(Class<? extends Pool<T>> poolType, Class<T> itemType) {
        PrototypeItems<T> items = new PrototypeItems<>(beans, itemType);
        // The item's own dependencies are then destroyed after the pool too.
        outlivePool(items.beanName(), poolType);
        return items;
    }

    private void outlivePool(String beanName, Class<?> poolType) {
        for (String pool : beans.getBeanNamesForType(poolType, false, false)) {
            beans.registerDependentBean(beanName, pool);
        }
    }
}
