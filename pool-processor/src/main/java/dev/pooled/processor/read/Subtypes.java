package dev.pooled.processor.read;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/**
 * Subtyping by class name. It needs no library on the class path, and is not fooled by an unresolved type, which javac
 * takes for a subtype of everything.
 */
final class Subtypes {
    private Subtypes() {}

    static boolean isAny(TypeMirror type, Set<String> classes) {
        return !Collections.disjoint(namesOf(type), classes);
    }

    /** Returns the qualified names of the classes and interfaces that the type is declared to be. */
    static Set<String> namesOf(TypeMirror type) {
        Set<String> names = new HashSet<>();
        collect(type, names);
        return names;
    }

    private static void collect(TypeMirror type, Set<String> names) {
        if (type instanceof TypeVariable variable) {
            ((TypeParameterElement) variable.asElement()).getBounds().forEach(bound -> collect(bound, names));
        } else if (type instanceof DeclaredType declared
                && declared.asElement() instanceof TypeElement element
                && names.add(element.getQualifiedName().toString())) {
            collect(element.getSuperclass(), names);
            element.getInterfaces().forEach(parent -> collect(parent, names));
        }
    }

    /** Returns the supertype as {@code type} parameterizes it, or null if it is none. */
    static @Nullable DeclaredType asSupertype(DeclaredType type, TypeElement supertype, Types types) {
        String name = supertype.getQualifiedName().toString();
        if (Declaration.erasedName(type, types).equals(name)) {
            return type;
        }
        for (TypeMirror parent : types.directSupertypes(type)) {
            if (parent instanceof DeclaredType declared && namesOf(parent).contains(name)) {
                return asSupertype(declared, supertype, types);
            }
        }
        return null;
    }

    /** Says whether a type variable occurs anywhere in the type or method. */
    static boolean hasVariable(@Nullable TypeMirror type) {
        if (type instanceof ExecutableType method) {
            return hasVariable(method.getReturnType())
                    || Stream.of(method.getTypeVariables(), method.getParameterTypes(), method.getThrownTypes())
                            .flatMap(List::stream)
                            .anyMatch(Subtypes::hasVariable);
        }
        if (type instanceof DeclaredType declared) {
            return hasVariable(declared.getEnclosingType())
                    || declared.getTypeArguments().stream().anyMatch(Subtypes::hasVariable);
        }
        if (type instanceof WildcardType wildcard) {
            return hasVariable(wildcard.getExtendsBound()) || hasVariable(wildcard.getSuperBound());
        }
        return type instanceof ArrayType array ? hasVariable(array.getComponentType()) : type instanceof TypeVariable;
    }

    /** Says whether an array of the type keeps all of it at run time. */
    static boolean isReifiable(TypeMirror type) {
        if (type instanceof ArrayType array) {
            return isReifiable(array.getComponentType());
        }
        if (type instanceof DeclaredType declared) {
            return isReifiable(declared.getEnclosingType())
                    && declared.getTypeArguments().stream()
                            .allMatch(argument -> argument instanceof WildcardType wildcard
                                    && wildcard.getExtendsBound() == null
                                    && wildcard.getSuperBound() == null);
        }
        return !(type instanceof TypeVariable);
    }
}
