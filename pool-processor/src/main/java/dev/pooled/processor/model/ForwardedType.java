package dev.pooled.processor.model;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.TypeName;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The methods that a client or a facade offers.
 *
 * @param type the item's type for a client, the interface for a facade
 * @param implemented whether the generated class implements {@code type}
 * @param supertypes the qualified names of {@code type} and of all above it
 * @param methods all but {@code close()} and those of {@code Object}
 * @param omitted the methods that cannot be offered, each with the reason
 * @param declaresClose whether {@code type} has a {@code close()}
 * @param mayOverrideToString false only where the item is known to use the {@code toString} of {@code Object}
 * @param hiddenNames the member types that the generated class inherits
 * @param nullMarking what gives the class the default nullness of {@code type}
 * @param warnings what to suppress on the class
 */
public record ForwardedType(
        TypeName type,
        boolean implemented,
        Set<String> supertypes,
        List<ForwardedMethod> methods,
        Map<String, String> omitted,
        boolean declaresClose,
        boolean mayOverrideToString,
        Set<String> hiddenNames,
        List<AnnotationSpec> nullMarking,
        Set<String> warnings) {
    public ForwardedType {
        supertypes = Set.copyOf(supertypes);
        methods = List.copyOf(methods);
        omitted = Collections.unmodifiableMap(new TreeMap<>(omitted));
        hiddenNames = Set.copyOf(hiddenNames);
        nullMarking = List.copyOf(nullMarking);
        warnings = Set.copyOf(warnings);
    }

    /** An array has no methods to offer. */
    public static ForwardedType ofArray(TypeName type) {
        return new ForwardedType(
                type, false, Set.of(), List.of(), Map.of(), false, false, Set.of(), List.of(), Set.of());
    }
}
