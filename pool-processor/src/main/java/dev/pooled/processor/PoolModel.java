package dev.pooled.processor;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the writers need for one valid pool.
 *
 * @param origin the annotated class
 * @param factoryType what the constructors take: the annotated class, or {@code ItemFactory<Item>} for a default factory
 * @param itemName the item's part of the class names and of the id, such as {@code MailTransport} or {@code ByteArray}
 * @param isPublic whether the annotated class and the item are
 * @param deprecation the {@code @Deprecated} of the annotated class or the item, if any
 * @param warnings what a class that names the factory and the item must suppress
 * @param awaitsLombok whether Lombok may add methods to the item, which would show only in the next round
 */
record PoolModel(
        TypeElement origin,
        PoolAnnotation annotation,
        ClassName poolClass,
        ClassName clientClass,
        TypeName factoryType,
        TypeName itemType,
        TypeName erasedItemType,
        String itemName,
        boolean isPublic,
        List<AnnotationSpec> deprecation,
        Set<String> warnings,
        Surface client,
        @Nullable Surface facade,
        boolean awaitsLombok) {
    /** Returns the id that the pool has at run time, such as {@code ReadPool.MailTransport}. */
    String id() {
        return annotation.name().isEmpty() ? itemName : annotation.name() + "." + itemName;
    }

    /** Starts a top-level class with the visibility, deprecation and suppressions that all of a pool's classes share. */
    TypeSpec.Builder newClass(ClassName name, Set<String> moreWarnings) {
        Set<String> suppressed = new HashSet<>(warnings);
        suppressed.addAll(moreWarnings);
        return TypeSpec.classBuilder(name)
                .addModifiers(isPublic ? new Modifier[] {Modifier.PUBLIC} : new Modifier[0])
                .addAnnotations(deprecation)
                .addAnnotations(Annotations.suppressing(suppressed));
    }
}
