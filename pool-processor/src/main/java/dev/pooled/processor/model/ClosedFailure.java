package dev.pooled.processor.model;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import java.util.Set;

/**
 * An exception that a closed client throws.
 *
 * @param supertypes the qualified names of its class and of all above it
 */
public record ClosedFailure(ClassName type, Set<String> supertypes) {
    public ClosedFailure {
        supertypes = Set.copyOf(supertypes);
    }

    /** Says whether the method may throw it. */
    public boolean fits(MethodSpec method) {
        return supertypes.contains(RuntimeException.class.getName())
                || method.exceptions().stream()
                        .anyMatch(thrown ->
                                thrown instanceof ClassName name && supertypes.contains(name.canonicalName()));
    }
}
