package dev.pooled.spring;

import dev.pooled.ManagedPool;
import dev.pooled.PoolListener;
import dev.pooled.PoolRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * Sees each pool bean as it starts, generated or not, and gives it the listener beans. Health and metrics learn of
 * pools here, so they neither start a lazy pool nor become something that a pool depends on.
 */
final class StartedPools implements BeanPostProcessor, SmartInitializingSingleton {
    private final ConfigurableListableBeanFactory beans;
    private final PoolRegistry started = new PoolRegistry();
    private final Set<String> idsWithListeners = ConcurrentHashMap.newKeySet();
    private final List<Consumer<ManagedPool>> followers = new ArrayList<>();

    StartedPools(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** Lets the listener beans hear of the items that a pool makes before it is a bean. */
    void listenFromStart(String poolId, Consumer<PoolListener> builder) {
        beans.getBeanProvider(PoolListener.class).orderedStream().forEach(builder);
        idsWithListeners.add(poolId);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ManagedPool pool
                && PoolKinds.isReal(pool)
                && beans.containsBean(name)
                && !pools().contains(pool)) {
            try {
                adopt(pool, name);
            } catch (RuntimeException failure) {
                pool.close(); // The container destroys only the beans that it finished.
                throw failure;
            }
        }
        return bean;
    }

    /** Catches up on pools that no post-processor sees: ready-made ones, and those that another one needed. */
    @Override
    public void afterSingletonsInstantiated() {
        for (String name : beans.getBeanNamesForType(ManagedPool.class, false, false)) {
            if (beans.containsSingleton(name)) {
                postProcessAfterInitialization(beans.getBean(name), name);
            }
        }
    }

    private void adopt(ManagedPool pool, String name) {
        if (!idsWithListeners.remove(pool.id())) {
            StrategyBeans.refuseAnyAssignedTo(pool.getClass(), beans);
            beans.getBeanProvider(PoolListener.class).orderedStream().forEach(pool::addListener);
        }
        if (beans.isSingleton(name)) {
            for (String listener : beans.getBeanNamesForType(PoolListener.class)) {
                beans.registerDependentBean(listener, name);
            }
            add(pool);
        }
    }

    private synchronized void add(ManagedPool pool) {
        PoolKinds.register(started, pool, Object.class);
        followers.forEach(follower -> follower.accept(pool));
    }

    /** Passes every pool to the follower once: those that have started, then each that starts later. */
    synchronized void follow(Consumer<ManagedPool> follower) {
        followers.add(follower);
        pools().forEach(follower);
    }

    List<ManagedPool> pools() {
        return started.all();
    }
}
