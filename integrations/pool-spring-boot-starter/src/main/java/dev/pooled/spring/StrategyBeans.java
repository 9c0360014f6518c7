package dev.pooled.spring;

import dev.pooled.ItemHooks;
import dev.pooled.ManagedPool;
import dev.pooled.PreparationStrategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.ResolvableType;

/** The {@link PreparationStrategy} beans that could serve one pool. */
final class StrategyBeans {
    private final Class<? extends ManagedPool> poolType;
    private final List<String> assigned = new ArrayList<>();
    private final List<String> general = new ArrayList<>();

    StrategyBeans(ConfigurableListableBeanFactory beans, Class<? extends ManagedPool> poolType) {
        this.poolType = poolType;
        ResolvableType itemType = PoolKinds.itemTypeOf(ResolvableType.forClass(poolType));
        ResolvableType wanted = ResolvableType.forClassWithGenerics(PreparationStrategy.class, itemType);
        List<String> fitting = List.of(beans.getBeanNamesForType(wanted));
        for (String declared : ScopedBeans.declarationsOf(PreparationStrategy.class, beans)) {
            String name = ScopedBeans.visibleName(declared);
            Prepares prepares = beans.findAnnotationOnBean(declared, Prepares.class);
            if (prepares == null) {
                // Another pool's factory is that pool's own strategy, and no one else's.
                if (fitting.contains(declared) && !beans.isTypeMatch(declared, ItemHooks.class)) {
                    general.add(name);
                }
            } else if (List.of(prepares.value()).contains(poolType)) {
                if (!fitting.contains(declared)) {
                    throw new PoolSetupException(
                            "The bean " + name + " cannot prepare the items of " + poolType.getSimpleName(),
                            "Declare it as " + wanted + ", or correct its @Prepares");
                }
                assigned.add(name);
            }
        }
    }

    /** For a pool that the application built itself, which no strategy bean can reach any more. */
    static void refuseAnyAssignedTo(Class<?> poolType, ConfigurableListableBeanFactory beans) {
        for (String declared : ScopedBeans.declarationsOf(PreparationStrategy.class, beans)) {
            String name = ScopedBeans.visibleName(declared);
            Prepares prepares = beans.findAnnotationOnBean(declared, Prepares.class);
            if (prepares != null && List.of(prepares.value()).contains(poolType)) {
                throw new PoolSetupException(
                        "The bean " + name + " cannot prepare " + poolType.getSimpleName()
                                + ", which the application builds itself",
                        "Let the container build it with spring = true, or drop @Prepares and call preparation(...) on its builder");
            }
        }
    }

    /** Returns the name of the bean to use: one assigned to the pool, else one that its factory leaves room for. */
    Optional<String> choose(ItemHooks<?> factory) {
        List<String> candidates = assigned.isEmpty() && !(factory instanceof PreparationStrategy) ? general : assigned;
        if (candidates.size() > 1) {
            String pool = poolType.getSimpleName();
            throw new PoolSetupException(
                    "Several PreparationStrategy beans fit " + pool + ": " + candidates,
                    "Put @Prepares(" + pool + ".class) on exactly one of them");
        }
        return candidates.stream().findFirst();
    }

    @SuppressWarnings("unchecked") // Only beans of the pool's item type are chosen.
    static <T> PreparationStrategy<T> get(BeanFactory beans, String name) {
        return beans.getBean(name, PreparationStrategy.class);
    }
}
