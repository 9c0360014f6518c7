package dev.pooled.processor;

import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;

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
