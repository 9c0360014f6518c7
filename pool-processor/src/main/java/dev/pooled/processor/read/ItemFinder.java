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
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** Finds the item type and the key type of an annotated class, and checks that the class can make such items. */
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

    /** What a pool holds. A pool without keys has no key type. */
    record Found(@Nullable TypeMirror key, TypeMirror item) {}

    /** Returns the types, or null after reporting why there are none. */
    @Nullable
    Found find(PoolAnnotation annotation) {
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
        return new Found(null, origin.asType());
    }

    /** Returns the constructor without parameters, if the class has one. */
    static @Nullable ExecutableElement defaultConstructor(TypeElement type) {
        return ElementFilter.constructorsIn(type.getEnclosedElements()).stream()
                .filter(constructor -> constructor.getParameters().isEmpty())
                .findFirst()
                .orElse(null);
    }

    private @Nullable Found madeByFactory() {
        Supertype plain = hierarchy.get(Api.ITEM_FACTORY.canonicalName());
        Supertype keyed = hierarchy.get(Api.KEYED_ITEM_FACTORY.canonicalName());
        if (plain != null && keyed != null) {
            site.reportOnClass(Problem.TWO_FACTORY_KINDS, origin.getSimpleName());
            return null;
        }
        Supertype factory = keyed == null ? plain : keyed;
        if (factory == null) {
            // Any other supertype may stay unresolved: it may be waiting for this very pool.
            if (!reportMissing(hierarchy, site)) {
                site.reportOnClass(Problem.NOT_A_FACTORY, origin.getSimpleName());
            }
            return null;
        }
        if (factory.isErased()) {
            String kind = factory.element().getSimpleName().toString();
            String example = kind + (keyed == null ? "<YourItem>" : "<YourKey, YourItem>");
            site.reportOnClass(Problem.RAW_FACTORY, origin.getSimpleName(), kind, example);
            return null;
        }
        TypeMirror item = argumentOf(factory, keyed == null ? 0 : 1);
        Supertype strategy = hierarchy.get(Api.PREPARATION_STRATEGY.canonicalName());
        Types types = context.types();
        if (strategy != null && !strategy.isErased() && !types.isSubtype(item, argumentOf(strategy, 0))) {
            site.reportOnClass(
                    Problem.STRATEGY_MISMATCH, origin.getSimpleName(), text(item), text(argumentOf(strategy, 0)));
        }
        return new Found(keyed == null ? null : checkedKey(argumentOf(keyed, 0)), item);
    }

    private TypeMirror checkedKey(TypeMirror key) {
        if (key.getKind() == TypeKind.ARRAY) {
            site.reportOnClass(
                    Problem.BAD_KEY_TYPE,
                    text(key),
                    "is an array, which equals no other, so each lease would add a key. Use a String, a List or a"
                            + " class with equals and hashCode");
        } else if (key instanceof DeclaredType declared
                && !Supertype.isMissing(declared)
                && Supertype.isRaw(declared)) {
            site.reportOnClass(Problem.BAD_KEY_TYPE, text(key), "is raw. Give it its type arguments");
        }
        return key;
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

    /** Returns a type argument of a supertype, followed through the classes between. */
    private TypeMirror argumentOf(Supertype supertype, int index) {
        DeclaredType resolved =
                Subtypes.asSupertype((DeclaredType) origin.asType(), supertype.element(), context.types());
        return Objects.requireNonNull(resolved).getTypeArguments().get(index);
    }

    private @Nullable String obstacleToDefaultFactory(boolean containerBuilds) {
        ExecutableElement constructor = defaultConstructor(origin);
        if (hierarchy.containsKey(Api.ITEM_FACTORY.canonicalName())
                || hierarchy.containsKey(Api.KEYED_ITEM_FACTORY.canonicalName())) {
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
