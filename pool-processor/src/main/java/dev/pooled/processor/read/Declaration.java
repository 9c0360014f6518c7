package dev.pooled.processor.read;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/**
 * A method as one of the item's supertypes declares it.
 *
 * @param resolved its type as a member of the item; for comparing only, as it has lost annotations
 */
record Declaration(ExecutableElement method, Supertype owner, ExecutableType resolved) {
    String name() {
        return method.getSimpleName().toString();
    }

    /** Returns the name and erased parameters that it has as a member of the item, such as {@code put(int)}. */
    String key(Types types) {
        return key(resolved.getParameterTypes(), types);
    }

    /** Returns the name and erased parameters that it has in its class file. */
    String declaredKey(Types types) {
        return key(((ExecutableType) method.asType()).getParameterTypes(), types);
    }

    boolean isSubsignatureOf(Declaration other, Types types) {
        if (owner.isErased()) {
            return key(types).equals(other.key(types));
        }
        if (!resolved.getTypeVariables().isEmpty()
                || !other.resolved.getTypeVariables().isEmpty()) {
            return types.isSubsignature(resolved, other.resolved);
        }
        // Asked the same, ecj would ignore type arguments.
        List<? extends TypeMirror> own = resolved.getParameterTypes();
        List<? extends TypeMirror> theirs = other.resolved.getParameterTypes();
        return IntStream.range(0, own.size()).allMatch(i -> types.isSameType(own.get(i), theirs.get(i)))
                || IntStream.range(0, own.size())
                        .allMatch(i -> types.isSameType(own.get(i), types.erasure(theirs.get(i))));
    }

    private String key(List<? extends TypeMirror> parameters, Types types) {
        return parameters.stream()
                .map(parameter -> erasedName(parameter, types))
                .collect(Collectors.joining(", ", name() + "(", ")"));
    }

    /** Returns the qualified name of the type's erasure. A mirror's own text differs between compilers. */
    static String erasedName(TypeMirror type, Types types) {
        if (type instanceof ArrayType array) {
            return erasedName(array.getComponentType(), types) + "[]";
        }
        if (type instanceof DeclaredType declared) {
            return ((TypeElement) declared.asElement()).getQualifiedName().toString();
        }
        return type.getKind() == TypeKind.TYPEVAR || type.getKind() == TypeKind.INTERSECTION
                ? erasedName(types.erasure(type), types)
                : type.getKind().name().toLowerCase(Locale.ROOT);
    }
}
