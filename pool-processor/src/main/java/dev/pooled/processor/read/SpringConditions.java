package dev.pooled.processor.read;

import com.palantir.javapoet.AnnotationSpec;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/** Finds a factory's {@code @Profile} and the like, so that its pools come and go with it. */
final class SpringConditions {
    private static final String CONDITIONAL = "org.springframework.context.annotation.Conditional";

    private SpringConditions() {}

    static List<AnnotationSpec> on(TypeElement factory) {
        return conditionsOn(factory, new HashSet<>());
    }

    /** Looks through annotations that are composed of conditions, or that cannot go on a bean method. */
    private static List<AnnotationSpec> conditionsOn(Element annotated, Set<String> path) {
        List<AnnotationSpec> conditions = new ArrayList<>();
        for (AnnotationMirror mirror : annotated.getAnnotationMirrors()) {
            String name = Annotations.nameOf(mirror);
            Element type = mirror.getAnnotationType().asElement();
            // On the pool, ConditionalOnMissingBean would find the factory itself.
            if (name.endsWith(".ConditionalOnMissingBean") || !path.add(name)) {
                continue;
            }
            List<AnnotationSpec> inner = conditionsOn(type, path);
            path.remove(name);
            if (name.equals(CONDITIONAL) || (!inner.isEmpty() && fitsAMethod(type))) {
                conditions.add(AnnotationSpec.get(mirror));
            } else {
                conditions.addAll(inner);
            }
        }
        return conditions;
    }

    private static boolean fitsAMethod(Element annotationType) {
        Target target = annotationType.getAnnotation(Target.class);
        return target == null || List.of(target.value()).contains(ElementType.METHOD);
    }
}
