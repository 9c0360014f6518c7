package dev.pooled.internal;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a way to call a public method of an object whose own class may be hidden. */
final class PublicMethods {
    /** The public instance methods of a class by name, as it and each of its supertypes declare them. */
    private static final ClassValue<Map<String, List<Method>>> DECLARATIONS = new ClassValue<>() {
        @Override
        protected Map<String, List<Method>> computeValue(Class<?> type) {
            Set<Class<?>> types = new LinkedHashSet<>();
            collect(type, types);
            return types.stream()
                    .flatMap(PublicMethods::methodsOf)
                    .distinct()
                    .sorted(Comparator.comparingInt(Method::getParameterCount))
                    .collect(Collectors.groupingBy(Method::getName, TreeMap::new, Collectors.toList()));
        }
    };

    private PublicMethods() {}

    /**
     * Returns a callable declaration of the public instance method without parameters, or null if there is no such method.
     * It may be a Kotlin {@code suspend fun}.
     *
     * @throws IllegalAccessException if it exists, but its module hides every declaration
     */
    static @Nullable Method find(Object target, String name) throws IllegalAccessException {
        Method hidden = null;
        for (Method method : DECLARATIONS.get(target.getClass()).getOrDefault(name, List.of())) {
            if (method.getParameterCount() > 0 && !SuspendFunctions.isOne(method)) {
                continue;
            }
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

    /** Returns the name of a public instance method that matches. */
    static Optional<String> firstNameLike(Class<?> type, Pattern names) {
        return DECLARATIONS.get(type).keySet().stream()
                .filter(names.asMatchPredicate())
                .findFirst();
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

    private static Stream<Method> methodsOf(Class<?> type) {
        try {
            return Stream.of(type.getMethods()).filter(method -> !Modifier.isStatic(method.getModifiers()));
        } catch (NoClassDefFoundError absent) {
            // One method may name a class of an optional library. A supertype can still declare the others.
            return Stream.empty();
        }
    }
}
