package dev.pooled.processor.write;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeSpec;
import dev.pooled.processor.model.PoolModel;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import javax.lang.model.element.Modifier;

/** The parts that generated classes and methods have in common. */
final class Declarations {
    private Declarations() {}

    /** Starts a top-level class with the visibility, deprecation and suppressions that all of a pool's classes share. */
    static TypeSpec.Builder topLevelClass(PoolModel pool, ClassName name, Set<String> moreWarnings) {
        Set<String> suppressed = new HashSet<>(pool.warnings());
        suppressed.addAll(moreWarnings);
        return TypeSpec.classBuilder(name)
                .addModifiers(pool.isPublic() ? new Modifier[] {Modifier.PUBLIC} : new Modifier[0])
                .addAnnotations(pool.deprecation())
                .addAnnotations(suppressing(suppressed));
    }

    /** Returns a {@code @SuppressWarnings} for these, or nothing if there are none. */
    static List<AnnotationSpec> suppressing(Collection<String> warnings) {
        if (warnings.isEmpty()) {
            return List.of();
        }
        CodeBlock names = new TreeSet<>(warnings)
                .stream().map(warning -> CodeBlock.of("$S", warning)).collect(CodeBlock.joining(", "));
        return List.of(AnnotationSpec.builder(SuppressWarnings.class)
                .addMember("value", warnings.size() == 1 ? names : CodeBlock.of("{$L}", names))
                .build());
    }
}
