package dev.pooled.processor.model;

import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A method of a client or a facade, and what its body must do beside calling the item.
 *
 * @param signature the declaration, without a body
 * @param warnings what to suppress on it
 * @param result what its result may be
 * @param resultClass the qualified name of the result's erasure
 * @param classToken the {@code Class<T>} parameter of a method that returns {@code T}, such as {@code unwrap}
 * @param endsItem whether it leaves the item unfit for another holder
 * @param erasedCall set where a plain call would be ambiguous
 */
public record ForwardedMethod(
        MethodSpec signature,
        Set<String> warnings,
        Result result,
        String resultClass,
        @Nullable String classToken,
        boolean endsItem,
        @Nullable ErasedCall erasedCall) {
    public ForwardedMethod {
        warnings = Set.copyOf(warnings);
    }

    public enum Result {
        VALUE,
        /** A stage that only the item can make, or a type so general that it may turn out to be one. */
        POSSIBLE_STAGE,
        /** {@code CompletionStage} or {@code CompletableFuture} itself. */
        STANDARD_STAGE
    }

    /** The erased types through which a call reaches exactly one declaration. */
    public record ErasedCall(TypeName receiver, List<TypeName> parameters) {
        public ErasedCall {
            parameters = List.copyOf(parameters);
        }
    }
}
