package dev.pooled.processor.read;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import com.palantir.javapoet.WildcardTypeName;
import dev.pooled.processor.read.Supertype.Argument;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/**
 * Turns mirrors into names for generated code. Unlike JavaPoet's conversion it keeps nullness annotations, substitutes
 * type variables, and notes every class that it names.
 *
 * <p>A variable that stands for a wildcard, as in an item {@code List<? extends Number>}, has no name. A type that
 * mentions one is widened where it is a result and narrowed where it is a parameter, like the projections of JLS
 * 4.10.5.
 */
final class TypeConverter {
    private final UsedTypes used;
    private final Map<String, String> renamed;

    TypeConverter(UsedTypes used) {
        this(used, Map.of());
    }

    /** {@code renamed} gives new names to a method's type variables. */
    TypeConverter(UsedTypes used, Map<String, String> renamed) {
        this.used = used;
        this.renamed = renamed;
    }

    /** Returns a type that every value of this one has. */
    TypeName widen(TypeMirror type, Map<String, Argument> scope) {
        TypeName name = convert(type, scope, true);
        return name == null ? ClassName.OBJECT : name;
    }

    /** Returns a type whose every value fits this one. */
    TypeName narrow(TypeMirror type, Map<String, Argument> scope) throws CannotForwardException {
        TypeName name = convert(type, scope, false);
        if (name == null) {
            throw new CannotForwardException("a wildcard in the item's type leaves no value to pass");
        }
        return name;
    }

    TypeName erase(TypeMirror type) {
        if (type instanceof ArrayType array) {
            return ArrayTypeName.of(erase(array.getComponentType()));
        }
        if (type instanceof TypeVariable) {
            return erase(used.context().types().erasure(type));
        }
        return type instanceof DeclaredType declared ? used.rawName(declared) : TypeName.get(type);
    }

    /** Says whether no class can implement the type as it is. */
    static boolean hasWildcardArgument(TypeName type) {
        return type instanceof ParameterizedTypeName parameterized
                && parameterized.typeArguments().stream().anyMatch(WildcardTypeName.class::isInstance);
    }

    private @Nullable TypeName convert(TypeMirror type, Map<String, Argument> scope, boolean widening) {
        TypeName name;
        if (type instanceof ArrayType array) {
            TypeName component = convert(array.getComponentType(), scope, widening);
            name = component == null ? null : ArrayTypeName.of(component);
        } else if (type instanceof TypeVariable variable) {
            name = variable(variable, scope, widening);
        } else if (type instanceof DeclaredType declared) {
            name = declared(declared, scope, widening);
        } else {
            name = TypeName.get(type);
        }
        List<AnnotationSpec> nullness =
                type.getKind() == TypeKind.VOID ? List.of() : Annotations.nullness(type, used.context());
        // On a variable, these override what its argument says: @Nullable T is nullable whatever T is.
        return name == null || nullness.isEmpty()
                ? name
                : name.withoutAnnotations().annotated(nullness);
    }

    private @Nullable TypeName variable(TypeVariable variable, Map<String, Argument> scope, boolean widening) {
        String name = nameOf(variable);
        Argument argument = scope.get(name);
        if (argument == null) {
            return TypeVariableName.get(renamed.getOrDefault(name, name));
        }
        if (!(argument.type() instanceof WildcardType wildcard)) {
            return convert(argument.type(), argument.scope(), widening);
        }
        TypeMirror bound = widening ? wildcard.getExtendsBound() : wildcard.getSuperBound();
        if (bound != null) {
            return convert(bound, argument.scope(), widening);
        }
        return widening ? anyOf(argument.parameter().asType()) : null;
    }

    /** Returns the class that bounds the variable, with {@code ?} for each argument since they may mention it. */
    private TypeName anyOf(TypeMirror variable) {
        DeclaredType bound = (DeclaredType) used.context().types().erasure(variable);
        int arity = ((TypeElement) bound.asElement()).getTypeParameters().size();
        return arity == 0
                ? used.rawName(bound)
                : ParameterizedTypeName.get(
                        used.name(bound), Collections.nCopies(arity, any()).toArray(TypeName[]::new));
    }

    private @Nullable TypeName declared(DeclaredType type, Map<String, Argument> scope, boolean widening) {
        TypeElement element = (TypeElement) type.asElement();
        if (Supertype.isMissing(type) || !Supertype.isGeneric(element) || Supertype.isRaw(type)) {
            return used.rawName(type);
        }
        List<TypeName> arguments = new ArrayList<>();
        for (TypeMirror argument : type.getTypeArguments()) {
            TypeName name = argument(argument, scope, widening);
            if (name == null) {
                return null;
            }
            arguments.add(name);
        }
        ClassName name = used.name(type);
        if (Supertype.isInner(element) && type.getEnclosingType() instanceof DeclaredType enclosing) {
            TypeName outer = declared(enclosing, scope, widening);
            if (outer == null) {
                return null;
            }
            if (outer instanceof ParameterizedTypeName parameterized) {
                return parameterized.nestedClass(name.simpleName(), arguments);
            }
        }
        return arguments.isEmpty() ? name : ParameterizedTypeName.get(name, arguments.toArray(TypeName[]::new));
    }

    private @Nullable TypeName argument(TypeMirror argument, Map<String, Argument> scope, boolean widening) {
        if (!(argument instanceof WildcardType wildcard)) {
            if (!standsForWildcard(argument, scope)) {
                return convert(argument, scope, widening);
            }
            return widening ? WildcardTypeName.subtypeOf(widen(argument, scope)) : null;
        }
        if (wildcard.getExtendsBound() != null) {
            TypeName upper = convert(wildcard.getExtendsBound(), scope, widening);
            return upper == null ? null : WildcardTypeName.subtypeOf(upper);
        }
        TypeName lower = wildcard.getSuperBound() == null ? null : convert(wildcard.getSuperBound(), scope, !widening);
        return lower == null ? any() : WildcardTypeName.supertypeOf(lower);
    }

    private static boolean standsForWildcard(@Nullable TypeMirror type, Map<String, Argument> scope) {
        if (type instanceof TypeVariable variable) {
            Argument argument = scope.get(nameOf(variable));
            return argument != null
                    && (argument.type() instanceof WildcardType
                            || standsForWildcard(argument.type(), argument.scope()));
        }
        if (type instanceof WildcardType wildcard) {
            return standsForWildcard(wildcard.getExtendsBound(), scope)
                    || standsForWildcard(wildcard.getSuperBound(), scope);
        }
        if (type instanceof DeclaredType declared) {
            return declared.getTypeArguments().stream().anyMatch(argument -> standsForWildcard(argument, scope))
                    || (Supertype.isInner((TypeElement) declared.asElement())
                            && standsForWildcard(declared.getEnclosingType(), scope));
        }
        return type instanceof ArrayType array && standsForWildcard(array.getComponentType(), scope);
    }

    private static TypeName any() {
        return WildcardTypeName.subtypeOf(ClassName.OBJECT);
    }

    private static String nameOf(TypeVariable variable) {
        return variable.asElement().getSimpleName().toString();
    }
}
