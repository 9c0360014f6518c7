package dev.pooled.processor.read;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import com.palantir.javapoet.WildcardTypeName;
import dev.pooled.processor.model.ForwardedMethod.Delivery;
import dev.pooled.processor.model.ForwardedMethod.Result;
import dev.pooled.processor.model.Kotlin;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** Works out what a method delivers, and how. */
final class Results {
    static final String STAGE = "java.util.concurrent.CompletionStage";
    static final String FUTURE = "java.util.concurrent.CompletableFuture";
    static final String OBJECT = "java.lang.Object";

    /** So many values have these types that returning one says nothing about returning the item. */
    static final Set<String> UNIVERSAL =
            Set.of(OBJECT, "java.io.Serializable", "java.lang.Comparable", "java.lang.Cloneable");

    private static final Set<String> ABOVE_STAGES = Set.of(OBJECT, "java.util.concurrent.Future");

    private Results() {}

    static Delivery deliveryOf(Member member, Types types) {
        TypeMirror returned = member.chosen().resolved().getReturnType();
        String name = Declaration.erasedName(returned, types);
        List<? extends TypeMirror> parameters = member.chosen().resolved().getParameterTypes();
        if (returned instanceof DeclaredType
                && name.equals(OBJECT)
                && !parameters.isEmpty()
                && Declaration.erasedName(parameters.get(parameters.size() - 1), types)
                        .equals(Kotlin.CONTINUATION.canonicalName())) {
            return Delivery.CONTINUATION;
        }
        if (returned instanceof DeclaredType && (name.equals(STAGE) || name.equals(FUTURE))) {
            return Delivery.STANDARD_STAGE;
        }
        return returned instanceof TypeVariable
                        || ABOVE_STAGES.contains(name)
                        || Subtypes.isAny(returned, Set.of(STAGE))
                ? Delivery.POSSIBLE_STAGE
                : Delivery.RETURNED;
    }

    /** Returns the type of what the caller gets in the end, or null where a raw type or a wildcard leaves it open. */
    static @Nullable TypeMirror valueOf(Member member, Types types) {
        TypeMirror returned = member.chosen().resolved().getReturnType();
        List<? extends TypeMirror> parameters = member.chosen().resolved().getParameterTypes();
        return switch (deliveryOf(member, types)) {
            case RETURNED, POSSIBLE_STAGE -> returned;
            case STANDARD_STAGE -> argumentOf(returned, WildcardType::getExtendsBound);
            case CONTINUATION -> argumentOf(parameters.get(parameters.size() - 1), WildcardType::getSuperBound);
        };
    }

    /** Returns the types of the elements, type arguments or bound that a value of this type may hold. */
    static List<? extends TypeMirror> partsOf(TypeMirror type, Types types) {
        if (type instanceof ArrayType array) {
            return List.of(array.getComponentType());
        }
        if (!(type instanceof DeclaredType declared)
                || Declaration.erasedName(type, types).equals("java.lang.Class")) {
            return List.of();
        }
        return declared.getTypeArguments().stream()
                .flatMap(argument -> Stream.ofNullable(
                        argument instanceof WildcardType wildcard ? wildcard.getExtendsBound() : argument))
                .toList();
    }

    /** Describes the result of the member, which generated code declares with this signature. */
    static Result describe(Member member, MethodSpec signature, Types types) {
        Delivery delivery = deliveryOf(member, types);
        TypeName returned = signature.returnType();
        if (delivery == Delivery.CONTINUATION) {
            return new Result(
                    delivery,
                    classOf(argumentOf(
                            signature
                                    .parameters()
                                    .get(signature.parameters().size() - 1)
                                    .type(),
                            WildcardTypeName::lowerBounds)),
                    null);
        }
        // Object also takes the place of a result that generated code cannot name.
        if (returned.withoutAnnotations().equals(ClassName.OBJECT)) {
            return new Result(Delivery.POSSIBLE_STAGE, ClassName.OBJECT, null);
        }
        return delivery == Delivery.STANDARD_STAGE
                ? new Result(delivery, classOf(argumentOf(returned, WildcardTypeName::upperBounds)), null)
                : new Result(delivery, classOf(returned), classToken(signature));
    }

    private static @Nullable TypeMirror argumentOf(
            TypeMirror type, Function<WildcardType, @Nullable TypeMirror> bound) {
        if (!(type instanceof DeclaredType declared)
                || declared.getTypeArguments().isEmpty()) {
            return null;
        }
        TypeMirror argument = declared.getTypeArguments().get(0);
        return argument instanceof WildcardType wildcard ? bound.apply(wildcard) : argument;
    }

    private static @Nullable TypeName argumentOf(TypeName type, Function<WildcardTypeName, List<TypeName>> bounds) {
        if (!(type instanceof ParameterizedTypeName generic)) {
            return null;
        }
        TypeName argument = generic.typeArguments().get(0);
        return argument instanceof WildcardTypeName wildcard
                ? bounds.apply(wildcard).stream().findFirst().orElse(null)
                : argument;
    }

    private static @Nullable ClassName classOf(@Nullable TypeName type) {
        TypeName raw = type instanceof ParameterizedTypeName generic ? generic.rawType() : type;
        return raw instanceof ClassName name ? name.withoutAnnotations() : null;
    }

    private static @Nullable String classToken(MethodSpec signature) {
        if (!(signature.returnType() instanceof TypeVariableName result)) {
            return null;
        }
        for (ParameterSpec parameter : signature.parameters()) {
            if (parameter.type() instanceof ParameterizedTypeName type
                    && type.rawType().canonicalName().equals("java.lang.Class")
                    && type.typeArguments().get(0) instanceof TypeVariableName argument
                    && argument.name().equals(result.name())) {
                return parameter.name();
            }
        }
        return null;
    }
}
