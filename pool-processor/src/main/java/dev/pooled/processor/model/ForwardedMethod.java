package dev.pooled.processor.model;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A method of a generated class, and what its body must do beside calling the object behind it.
 *
 * @param key its name and erased parameters, such as {@code put(int)}
 * @param signature the declaration, without a body
 * @param warnings what to suppress on it
 * @param declaredIn the qualified names of the types that declare it
 * @param result how and what it returns
 * @param effect what it does to the item and the lease
 * @param erasedCall set where a plain call would be ambiguous
 */
public record ForwardedMethod(
        String key,
        MethodSpec signature,
        Set<String> warnings,
        Set<String> declaredIn,
        Result result,
        Effect effect,
        @Nullable ErasedCall erasedCall) {
    public ForwardedMethod {
        warnings = Set.copyOf(warnings);
        declaredIn = Set.copyOf(declaredIn);
    }

    /**
     * What a caller gets in the end.
     *
     * @param valueClass the class of the value that is delivered; null for a primitive, an array or a type variable
     * @param classToken the {@code Class<T>} parameter of a method that returns {@code T}, such as {@code unwrap}
     */
    public record Result(
            Delivery delivery,
            @Nullable ClassName valueClass,
            @Nullable String classToken) {}

    /** How the value reaches the caller. */
    public enum Delivery {
        RETURNED,
        /** Returned, but it is a library's own stage, or of a type so general that it may turn out to be a stage. */
        POSSIBLE_STAGE,
        /** Through {@code CompletionStage} or {@code CompletableFuture} itself. */
        STANDARD_STAGE,
        /** Through the continuation that a Kotlin suspend function takes last. */
        CONTINUATION
    }

    /** What a call does beside its work. */
    public enum Effect {
        NONE,
        /** It leaves the item unfit for another holder. */
        RETIRES,
        /** It would close the item, so it ends the lease instead. */
        RELEASES,
        /** It closes the item, because only the item can make its result, and ends the lease too. */
        RETIRES_AND_RELEASES,
        /** It breaks the item off, from any thread, and ends the lease at once. On a closed client it does nothing. */
        ABORTS,
        /** It is the {@code close()} of a guarded object. */
        CLOSES_GUARDED
    }

    /** The erased types through which a call reaches exactly one declaration. */
    public record ErasedCall(TypeName receiver, List<TypeName> parameters) {
        public ErasedCall {
            parameters = List.copyOf(parameters);
        }
    }
}
