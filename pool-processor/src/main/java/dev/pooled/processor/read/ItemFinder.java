package dev.pooled.processor.read;

import dev.pooled.processor.model.Api;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** Finds the item type of an annotated class, and checks that the class can make it. */
final class ItemFinder {
    private final Context context;
    private final TypeElement origin;
    private final AnnotationSite site;
    private final Map<String, Supertype> hierarchy;

    ItemFinder(Context context, AnnotationSite site) {
        this.context = context;
        this.origin = context.origin();
        this.site = site;
        this.hierarchy = Supertype.of((DeclaredType) origin.asType()).hierarchy();
    }

    /** Returns the item type, or null after reporting why there is none. */
    @Nullable
    TypeMirror find(PoolAnnotation annotation) {
        if (Supertype.isGeneric(origin)) {
            site.reportOnClass(Problem.GENERIC_CLASS, origin.getSimpleName());
            return null;
        }
        if (!annotation.defaultFactory()) {
            return madeByFactory();
        }
        String obstacle = obstacleToDefaultFactory(annotation.spring());
        if (obstacle != null) {
            site.reportAt("defaultFactory", Problem.DEFAULT_FACTORY, origin.getSimpleName(), obstacle);
        }
        return origin.asType();
    }

    /** Returns the constructor without parameters, if the class has one. */
    static @Nullable ExecutableElement defaultConstructor(TypeElement type) {
        return ElementFilter.constructorsIn(type.getEnclosedElements()).stream()
                .filter(constructor -> constructor.getParameters().isEmpty())
                .findFirst()
                .orElse(null);
    }

    private @Nullable TypeMirror madeByFactory() {
        Supertype factory = hierarchy.get(Api.ITEM_FACTORY.canonicalName());
        if (factory == null) {
            // Any other supertype may stay unresolved: it may be waiting for this very pool.
            if (!reportMissing(hierarchy, site)) {
                site.reportOnClass(Problem.NOT_A_FACTORY, origin.getSimpleName());
            }
            return null;
        }
        if (factory.isErased()) {
            site.reportOnClass(Problem.RAW_FACTORY, origin.getSimpleName());
            return null;
        }
        TypeMirror item = argumentOf(factory);
        Supertype strategy = hierarchy.get(Api.PREPARATION_STRATEGY.canonicalName());
        Types types = context.types();
        if (strategy != null && !strategy.isErased() && !types.isSubtype(item, argumentOf(strategy))) {
            site.reportOnClass(
                    Problem.STRATEGY_MISMATCH, origin.getSimpleName(), text(item), text(argumentOf(strategy)));
        }
        return item;
    }

    /** Reports the unresolved types of a hierarchy, and says whether there are any. */
    static boolean reportMissing(Map<String, Supertype> hierarchy, AnnotationSite site) {
        hierarchy.forEach((name, supertype) -> {
            if (supertype.isMissing()) {
                site.reportOnClass(Problem.UNRESOLVED_TYPE, name);
            }
        });
        return hierarchy.values().stream().anyMatch(Supertype::isMissing);
    }

    private String text(TypeMirror type) {
        return new TypeConverter(new UsedTypes(context, Set.of(), Set.of()))
                .widen(type, Map.of())
                .toString();
    }

    /** Returns the one type argument of a supertype, followed through the classes between. */
    private TypeMirror argumentOf(Supertype supertype) {
        DeclaredType resolved =
                Subtypes.asSupertype((DeclaredType) origin.asType(), supertype.element(), context.types());
        return Objects.requireNonNull(resolved).getTypeArguments().get(0);
    }

    private @Nullable String obstacleToDefaultFactory(boolean containerBuilds) {
        ExecutableElement constructor = defaultConstructor(origin);
        if (hierarchy.containsKey(Api.ITEM_FACTORY.canonicalName())) {
            return "it is a factory, not an item";
        }
        if (!(origin.getKind() == ElementKind.CLASS || origin.getKind() == ElementKind.RECORD)
                || origin.getModifiers().contains(Modifier.ABSTRACT)) {
            return "it is not a concrete class";
        }
        if (Supertype.isInner(origin)) {
            return "it is nested but not static";
        }
        if (constructor == null) {
            return containerBuilds ? null : "it has no constructor without parameters";
        }
        if (constructor.getModifiers().contains(Modifier.PRIVATE)) {
            return "its constructor without parameters is private";
        }
        Set<String> allowed = Set.of("java.lang.Exception", "java.lang.Error");
        return constructor.getThrownTypes().stream().allMatch(thrown -> Subtypes.isAny(thrown, allowed))
                ? null
                : "its constructor throws more than Exception";
    }
}
