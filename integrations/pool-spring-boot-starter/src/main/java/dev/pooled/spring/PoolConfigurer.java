package dev.pooled.spring;

import dev.pooled.ItemFactory;
import dev.pooled.ItemHooks;
import dev.pooled.KeyedItemFactory;
import dev.pooled.KeyedPool;
import dev.pooled.KeyedPoolBuilder;
import dev.pooled.ManagedPool;
import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.PreparationStrategy;
import dev.pooled.SharedLimit;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** What the bean method of a generated pool takes from the container. Not for application code. */
public final class PoolConfigurer {
    private final ConfigurableListableBeanFactory beans;
    private final StartedPools startedPools;
    private final CurrentSettings settings;

    PoolConfigurer(ConfigurableListableBeanFactory beans, StartedPools startedPools, CurrentSettings settings) {
        this.beans = beans;
        this.startedPools = startedPools;
        this.settings = settings;
    }

    /** Returns a customizer that applies the pool's properties, its strategy bean and the listener beans. */
    public <T> Consumer<PoolBuilder<T>> customizer(
            Class<? extends Pool<T>> poolType, PoolProperties properties, ItemFactory<T> factory) {
        return builder -> {
            settings.forStartOf(properties.poolId()).applyTo(builder::configure);
            strategyFor(poolType, factory).ifPresent(builder::preparation);
            limitFor(poolType, properties).ifPresent(builder::limit);
            startedPools.listenFromStart(properties.poolId(), builder::listener);
        };
    }

    /** Like {@link #customizer}, for a keyed pool. */
    public <K, T> Consumer<KeyedPoolBuilder<K, T>> keyedCustomizer(
            Class<? extends KeyedPool<K, T>> poolType, PoolProperties properties, KeyedItemFactory<K, T> factory) {
        return builder -> {
            settings.forStartOf(properties.poolId()).applyTo(builder::configure);
            if (factory instanceof KeyLabellingFactory<K, T> labelling) {
                builder.keyLabel(labelling::keyLabel);
            }
            strategyFor(poolType, factory).ifPresent(builder::preparation);
            limitFor(poolType, properties).ifPresent(builder::limit);
            startedPools.listenFromStart(properties.poolId(), builder::listener);
        };
    }

    /** Returns the pool's facade, or a stand-in if the pool is a test's mock, which has none. */
    public <F> F facade(Class<? super F> type, Supplier<F> ofPool) {
        F facade = ofPool.get();
        return facade != null ? facade : MockedFacade.of(type, ofPool);
    }

    private <T> Optional<PreparationStrategy<T>> strategyFor(
            Class<? extends ManagedPool> poolType, ItemHooks<T> factory) {
        return new StrategyBeans(beans, poolType).choose(factory).map(name -> {
            PreparationStrategy<T> strategy = StrategyBeans.get(beans, name);
            outlivePool(name, poolType);
            return strategy;
        });
    }

    private Optional<SharedLimit> limitFor(Class<? extends ManagedPool> poolType, PoolProperties properties) {
        Map<String, PoolLimits> sources = beans.getBeansOfType(PoolLimits.class);
        sources.keySet().forEach(name -> outlivePool(name, poolType));
        return sources.values().stream()
                .flatMap(limits -> limits.limitOf(properties.poolId()).stream())
                .findFirst();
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
