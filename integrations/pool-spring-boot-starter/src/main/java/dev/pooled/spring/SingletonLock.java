package dev.pooled.spring;

import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.core.SpringProperties;

/**
 * The lock that Spring holds while it makes a singleton. Only while it makes the eager ones, in their turn, does it let
 * other threads make singletons too. It does not for a servlet filter and what that needs, nor for a lazy bean.
 */
final class SingletonLock {
    private static final String LOCKS = DefaultSingletonBeanRegistry.class.getName() + ".getSingleton";
    private static final String IS_LENIENT = DefaultListableBeanFactory.class.getName() + ".preInstantiateSingleton";

    private SingletonLock() {}

    /** Looks at the stack, because Spring keeps the lock private. */
    static boolean shutsOutOtherThreads() {
        Set<String> methods = StackWalker.getInstance()
                .walk(frames -> frames.map(frame -> frame.getClassName() + "." + frame.getMethodName())
                        .collect(Collectors.toSet()));
        return methods.contains(LOCKS)
                && (!methods.contains(IS_LENIENT)
                        || SpringProperties.getFlag(DefaultListableBeanFactory.STRICT_LOCKING_PROPERTY_NAME));
    }
}
