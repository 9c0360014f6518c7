package dev.pooled.spring;

import java.util.Arrays;
import java.util.List;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/**
 * A bean with {@code @RefreshScope}, or another proxied scope, is two beans. The visible one is a proxy, and is the one
 * to call. A hidden one, {@code scopedTarget.<name>}, has the declared type and annotations, and is replaced in time.
 */
final class ScopedBeans {
    private ScopedBeans() {}

    /** Returns one name for each bean of the type: the one that carries its declaration. */
    static List<String> declarationsOf(Class<?> type, ConfigurableListableBeanFactory beans) {
        return Arrays.stream(beans.getBeanNamesForType(type))
                .map(name -> declarationOf(name, beans))
                .distinct()
                .toList();
    }

    static String declarationOf(String name, ConfigurableListableBeanFactory beans) {
        String hidden = ScopedProxyUtils.getTargetBeanName(name);
        return beans.containsBeanDefinition(hidden) ? hidden : name;
    }

    static String visibleName(String name) {
        return ScopedProxyUtils.isScopedTarget(name) ? ScopedProxyUtils.getOriginalBeanName(name) : name;
    }

    /** Whether the bean has one instance at a time, which a refresh replaces. */
    static boolean isRefreshScoped(String name, ConfigurableListableBeanFactory beans) {
        return beans.containsBeanDefinition(name)
                && "refresh".equals(beans.getBeanDefinition(name).getScope());
    }
}
