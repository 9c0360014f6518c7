package dev.pooled.processor.read;

import dev.pooled.processor.model.ClosedFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Reads {@code throwsWhenClosed}. */
final class ClosedFailureReader {
    private ClosedFailureReader() {}

    static List<ClosedFailure> read(Context context, AnnotationSite site, PoolAnnotation annotation, UsedTypes ofPool) {
        // Apart from the pool's own types, since only those decide whether it is public.
        UsedTypes used = ofPool.fresh();
        List<ClosedFailure> failures = new ArrayList<>();
        for (TypeMirror type : annotation.throwsWhenClosed()) {
            ExecutableElement constructor = type instanceof DeclaredType declared
                    ? constructor(context, (TypeElement) declared.asElement())
                    : null;
            if (constructor == null) {
                site.reportAt(
                        "throwsWhenClosed", Problem.CLOSED_FAILURE, Declaration.erasedName(type, context.types()));
            } else {
                used.use(constructor);
                failures.add(new ClosedFailure(used.name((DeclaredType) type), Subtypes.namesOf(type)));
            }
        }
        used.warnings().forEach(ofPool::warn);
        return failures;
    }

    private static @Nullable ExecutableElement constructor(Context context, TypeElement type) {
        if (!context.canSee(type) || type.getModifiers().contains(Modifier.ABSTRACT) || Supertype.isInner(type)) {
            return null;
        }
        boolean samePackage =
                context.elements().getPackageOf(type).getQualifiedName().contentEquals(context.packageName());
        for (ExecutableElement constructor : ElementFilter.constructorsIn(type.getEnclosedElements())) {
            Set<Modifier> modifiers = constructor.getModifiers();
            List<String> parameters = constructor.getParameters().stream()
                    .map(parameter -> Declaration.erasedName(parameter.asType(), context.types()))
                    .toList();
            if ((samePackage ? !modifiers.contains(Modifier.PRIVATE) : modifiers.contains(Modifier.PUBLIC))
                    && parameters.equals(List.of(String.class.getName()))
                    && constructor.getThrownTypes().isEmpty()) {
                return constructor;
            }
        }
        return null;
    }
}
