package dev.pooled.processor.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/**
 * One class or interface in a type's hierarchy, with what its type variables stand for there. The compiler's own
 * substitution would lose type-use annotations, so the chain of arguments is kept as written.
 *
 * @param reference the type as its subtype wrote it
 * @param outer what the variables in {@code reference} stand for
 * @param underRaw whether it was reached through a raw type, which erases everything generic above it
 */
record Supertype(DeclaredType reference, Map<String, Argument> outer, boolean underRaw) {
    /** The type given for a parameter, and what the variables in that type stand for. */
    record Argument(TypeParameterElement parameter, TypeMirror type, Map<String, Argument> scope) {}

    static Supertype of(DeclaredType type) {
        return new Supertype(type, Map.of(), false);
    }

    TypeElement element() {
        return (TypeElement) reference.asElement();
    }

    String name() {
        return element().getQualifiedName().toString();
    }

    boolean isMissing() {
        return isMissing(reference);
    }

    /** Says whether the class itself does not resolve. To ecj, a type is also in error if an argument is. */
    static boolean isMissing(DeclaredType type) {
        return type.getKind() == TypeKind.ERROR && type.asElement().asType().getKind() == TypeKind.ERROR;
    }

    /** Says whether its members are erased. */
    boolean isErased() {
        return isGeneric(element()) && (underRaw || isRaw(reference));
    }

    /** Returns what the variables in its members stand for, by name. */
    Map<String, Argument> scope() {
        Map<String, Argument> scope = new HashMap<>();
        for (TypeMirror step = reference; step instanceof DeclaredType type; step = type.getEnclosingType()) {
            TypeElement element = (TypeElement) type.asElement();
            List<? extends TypeParameterElement> parameters = element.getTypeParameters();
            List<? extends TypeMirror> arguments = type.getTypeArguments();
            for (int i = 0; i < Math.min(parameters.size(), arguments.size()); i++) {
                scope.putIfAbsent(
                        parameters.get(i).getSimpleName().toString(),
                        new Argument(parameters.get(i), arguments.get(i), outer));
            }
            if (!isInner(element)) {
                break;
            }
        }
        return scope;
    }

    /** Returns this type and all above it by qualified name: itself first, and classes before interfaces. */
    Map<String, Supertype> hierarchy() {
        Map<String, Supertype> found = new LinkedHashMap<>();
        collect(found);
        return found;
    }

    private void collect(Map<String, Supertype> found) {
        if (found.putIfAbsent(element().getQualifiedName().toString(), this) != null || isMissing()) {
            return;
        }
        List<TypeMirror> parents = new ArrayList<>(element().getInterfaces());
        parents.add(0, element().getSuperclass());
        Map<String, Argument> scope = scope();
        for (TypeMirror parent : parents) {
            if (parent instanceof DeclaredType declared) {
                new Supertype(declared, scope, underRaw || isErased()).collect(found);
            }
        }
    }

    static boolean isRaw(DeclaredType type) {
        TypeElement element = (TypeElement) type.asElement();
        return element.getTypeParameters().isEmpty()
                ? isInner(element) && type.getEnclosingType() instanceof DeclaredType outer && isRaw(outer)
                : type.getTypeArguments().isEmpty();
    }

    /** Says whether the class has type parameters, its own or those of an enclosing instance. */
    static boolean isGeneric(TypeElement type) {
        return !type.getTypeParameters().isEmpty()
                || (isInner(type) && type.getEnclosingElement() instanceof TypeElement outer && isGeneric(outer));
    }

    /** Says whether instances belong to an instance of the enclosing class. */
    static boolean isInner(TypeElement type) {
        return type.getKind() == ElementKind.CLASS
                && !type.getModifiers().contains(Modifier.STATIC)
                && type.getEnclosingElement() instanceof TypeElement outer
                && outer.getKind().isClass();
    }
}
