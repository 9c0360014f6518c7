package dev.pooled.internal;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds a way to call a public method of an object whose own class may be hidden. */
final class PublicMethods {
    /** Looking for a method that is not there costs an exception for each supertype, so it is done once for a class. */
    private static final ClassValue<Map<String, List<Method>>> DECLARATIONS = new ClassValue<>() {
        @Override
        protected Map<String, List<Method>> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>(2);
        }
    };

    private PublicMethods() {}

    /**
     * Returns a callable declaration of the public instance method without parameters, or null if there is no such method.
     *
     * @throws IllegalAccessException if it exists, but its module hides every declaration
     */
    static @Nullable Method find(Object target, String name) throws IllegalAccessException {
        Method hidden = null;
        for (Method method :
                DECLARATIONS.get(target.getClass()).computeIfAbsent(name, first -> declarations(target, name))) {
            if (method.canAccess(target) || method.trySetAccessible()) {
                return method;
            }
            hidden = method;
        }
        if (hidden != null) {
            throw new IllegalAccessException("Cannot call " + hidden + ". Open its package to the module dev.pooled,"
                    + " or override ItemFactory.destroy");
        }
        return null;
    }

    private static List<Method> declarations(Object target, String name) {
        List<Method> found = new ArrayList<>();
        for (Class<?> type : typesOf(target)) {
            Method method = declaredBy(type, name);
            if (method != null) {
                found.add(method);
            }
        }
        return found;
    }

    /** Returns the object's class, and every class and interface above it. */
    static Set<Class<?>> typesOf(Object target) {
        Set<Class<?>> types = new LinkedHashSet<>();
        collect(target.getClass(), types);
        return types;
    }

    private static void collect(@Nullable Class<?> type, Set<Class<?>> types) {
        if (type != null && types.add(type)) {
            collect(type.getSuperclass(), types);
            for (Class<?> parent : type.getInterfaces()) {
                collect(parent, types);
            }
        }
    }

    private static @Nullable Method declaredBy(Class<?> type, String name) {
        try {
            Method method = type.getMethod(name);
            return Modifier.isStatic(method.getModifiers()) ? null : method;
        } catch (NoSuchMethodException | NoClassDefFoundError absent) {
            // Another method may name a class of an optional library. A supertype can still declare this one.
            return null;
        }
    }
}
