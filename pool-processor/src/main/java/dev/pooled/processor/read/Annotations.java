package dev.pooled.processor.read;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import javax.lang.model.AnnotatedConstruct;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;

/**
 * The annotations of generated code. Only nullness and deprecation are carried over from the item, so that no
 * framework schedules, validates or wraps a client's method as well as the item's.
 */
final class Annotations {
    private static final Set<String> NULLNESS =
            Set.of("Nullable", "CheckForNull", "PolyNull", "NonNull", "Nonnull", "NotNull");

    private static final String NULL_MARKED = "org.jspecify.annotations.NullMarked";
    private static final String NULL_UNMARKED = "org.jspecify.annotations.NullUnmarked";

    private Annotations() {}

    static String nameOf(AnnotationMirror mirror) {
        return ((TypeElement) mirror.getAnnotationType().asElement())
                .getQualifiedName()
                .toString();
    }

    static boolean has(AnnotatedConstruct annotated, String name) {
        return annotated.getAnnotationMirrors().stream()
                .anyMatch(mirror -> nameOf(mirror).equals(name));
    }

    /** Returns the nullness annotations that generated code can repeat. */
    static List<AnnotationSpec> nullness(AnnotatedConstruct annotated, Context context) {
        List<AnnotationSpec> found = new ArrayList<>();
        for (AnnotationMirror mirror : annotated.getAnnotationMirrors()) {
            TypeElement type = (TypeElement) mirror.getAnnotationType().asElement();
            String name = nameOf(mirror);
            if (NULLNESS.contains(type.getSimpleName().toString())
                    // These two generate or enforce checks instead of stating a contract.
                    && !name.contains(".validation.constraints.")
                    && !name.startsWith("lombok.")
                    && mirror.getAnnotationType().getKind() == TypeKind.DECLARED
                    && context.find(name) != null
                    && context.canSee(type)) {
                found.add(AnnotationSpec.get(mirror));
            }
        }
        return found;
    }

    /**
     * Returns the JSpecify annotation that gives code inside {@code place} the default nullness of {@code source}, or
     * nothing if the two agree. Without it, an unannotated type would change its meaning.
     */
    static List<AnnotationSpec> nullMarking(Element source, Element place, Context context) {
        boolean marked = isNullMarked(source);
        if (marked == isNullMarked(place)) {
            return List.of();
        }
        TypeElement marker = context.find(marked ? NULL_MARKED : NULL_UNMARKED);
        return marker == null || !context.canSee(marker)
                ? List.of()
                : List.of(AnnotationSpec.builder(ClassName.get(marker)).build());
    }

    private static boolean isNullMarked(Element element) {
        for (Element step = element; step != null; step = step.getEnclosingElement()) {
            if (has(step, NULL_MARKED) || has(step, NULL_UNMARKED)) {
                return has(step, NULL_MARKED);
            }
        }
        return false;
    }

    /** Returns the {@code @Deprecated} of the first of these that is deprecated, or nothing. */
    static List<AnnotationSpec> deprecation(Collection<? extends Element> candidates, Context context) {
        for (Element element : candidates) {
            if (context.elements().isDeprecated(element)) {
                return List.of(element.getAnnotationMirrors().stream()
                        .filter(mirror -> nameOf(mirror).equals(Deprecated.class.getName()))
                        .map(AnnotationSpec::get)
                        .findFirst()
                        .orElseGet(
                                () -> AnnotationSpec.builder(Deprecated.class).build()));
            }
        }
        return List.of();
    }

    /** Returns the warnings that the source suppresses on this element. */
    static List<String> suppressedOn(Element element) {
        return element.getAnnotationMirrors().stream()
                .filter(mirror -> nameOf(mirror).equals(SuppressWarnings.class.getName()))
                .flatMap(mirror -> mirror.getElementValues().values().stream())
                .flatMap(value -> entriesOf(value).stream())
                .map(entry -> String.valueOf(entry.getValue()))
                .toList();
    }

    /** Returns the entries of an array value, which a compiler may give as the one entry itself. */
    static List<AnnotationValue> entriesOf(AnnotationValue array) {
        return array.getValue() instanceof List<?> entries
                ? entries.stream().map(AnnotationValue.class::cast).toList()
                : List.of(array);
    }
}
