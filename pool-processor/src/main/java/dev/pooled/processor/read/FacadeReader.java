package dev.pooled.processor.read;

import dev.pooled.processor.model.ForwardedType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import org.jspecify.annotations.Nullable;

/** Checks that an interface can be a facade: the item implements it, and no result outlives its call's lease. */
final class FacadeReader {
    /** Results that go on using whatever made them. */
    private static final List<Map.Entry<String, Set<String>>> LIVE_RESULTS = List.of(
            Map.entry("an AutoCloseable", Set.of("java.lang.AutoCloseable")),
            Map.entry("an iterator", Set.of("java.util.Iterator", "java.util.Spliterator", "java.util.Enumeration")),
            Map.entry(
                    "a Future that the facade cannot follow",
                    Set.of("java.util.concurrent.Future", ForwardedTypeReader.STAGE, "io.vertx.core.Future")),
            Map.entry(
                    "a publisher",
                    Set.of(
                            "java.util.concurrent.Flow.Publisher",
                            "org.reactivestreams.Publisher",
                            "io.reactivex.rxjava3.core.ObservableSource",
                            "io.reactivex.rxjava3.core.SingleSource",
                            "io.reactivex.rxjava3.core.MaybeSource",
                            "io.reactivex.rxjava3.core.CompletableSource",
                            "io.smallrye.mutiny.Uni",
                            "kotlinx.coroutines.flow.Flow")));

    /** So many values have these types that returning one says nothing about returning the item. */
    private static final Set<String> UNIVERSAL =
            Set.of("java.lang.Object", "java.io.Serializable", "java.lang.Comparable", "java.lang.Cloneable");

    private final Context context;
    private final AnnotationSite site;
    private final TypeMirror item;
    private final TypeMirror facade;
    private final String facadeName;
    private final Map<String, Supertype> itemHierarchy;

    FacadeReader(Context context, AnnotationSite site, TypeMirror item, TypeMirror facade) {
        this.context = context;
        this.site = site;
        this.item = item;
        this.facade = facade;
        this.facadeName = Declaration.erasedName(facade, context.types());
        this.itemHierarchy =
                item instanceof DeclaredType declared ? Supertype.of(declared).hierarchy() : Map.of();
    }

    @Nullable
    ForwardedType read(Set<String> generated) {
        Supertype root = itemHierarchy.get(facadeName);
        if (facade.getKind() == TypeKind.ERROR) {
            site.reportAt("facade", Problem.UNRESOLVED_VALUE, "facade");
        } else if (!(facade instanceof DeclaredType declared)
                || !ForwardedTypeReader.isImplementable((TypeElement) declared.asElement())) {
            site.reportAt("facade", Problem.FACADE_NOT_AN_INTERFACE, facadeName);
        } else if (root == null) {
            site.reportAt(
                    "facade",
                    Problem.FACADE_NOT_IMPLEMENTED,
                    Declaration.erasedName(item, context.types()),
                    facadeName);
        } else {
            return read(root, generated);
        }
        return null;
    }

    private ForwardedType read(Supertype root, Set<String> generated) {
        UsedTypes used = new UsedTypes(context, generated, Set.of());
        new TypeConverter(used).widen(root.reference(), root.outer());
        used.types().stream()
                .filter(type -> !context.mayAccess(type))
                .forEach(type -> site.reportAt(
                        "facade",
                        Problem.INACCESSIBLE_TYPE,
                        context.origin().getSimpleName(),
                        type.getQualifiedName()));
        ForwardedType forwarded =
                new ForwardedTypeReader(context, site, (DeclaredType) item, root).read(generated, this::forwards);
        forwarded
                .omitted()
                .forEach((method, reason) ->
                        site.reportAt("facade", Problem.FACADE_METHOD, facadeName + "." + method, reason));
        if (!forwarded.implemented() && forwarded.omitted().isEmpty()) {
            site.reportAt(
                    "facade",
                    Problem.FACADE_METHOD,
                    "every method of " + facadeName,
                    "a signature has a wildcard of the item's type, or a type that is not visible");
        }
        return forwarded;
    }

    /** Says whether the facade forwards the member, and reports it if its result would outlive the lease. */
    private boolean forwards(Member member) {
        Declaration chosen = member.chosen();
        String live = liveResult(chosen.resolved().getReturnType(), true);
        if (live == null) {
            return true;
        }
        // The JDK's combinators, such as Function.andThen, are inherited. They wrap the facade, and so hold no item.
        boolean combinator = member.declarations().size() == 1
                && chosen.method().isDefault()
                && chosen.owner().element().getQualifiedName().toString().startsWith("java.");
        if (!combinator) {
            site.reportAt("facade", Problem.FACADE_RESULT_ESCAPES, facadeName + "." + member.key(), live);
        }
        return false;
    }

    /** Describes the part of a result that would still need the item, looking into arrays and type arguments. */
    private @Nullable String liveResult(@Nullable TypeMirror type, boolean outermost) {
        if (type instanceof ArrayType array) {
            return liveResult(array.getComponentType(), false);
        }
        if (type == null || type instanceof WildcardType) {
            return type instanceof WildcardType wildcard ? liveResult(wildcard.getExtendsBound(), false) : null;
        }
        String name = Declaration.erasedName(type, context.types());
        Set<String> names = Subtypes.namesOf(type);
        if (names.contains(facadeName) || (itemHierarchy.containsKey(name) && !UNIVERSAL.contains(name))) {
            return "the item itself (" + name + ")";
        }
        if (!(outermost && names.contains(ForwardedTypeReader.STAGE))) {
            for (Map.Entry<String, Set<String>> kind : LIVE_RESULTS) {
                if (kind.getValue().stream().anyMatch(names::contains)) {
                    return kind.getKey() + " (" + name + ")";
                }
            }
        }
        if (type instanceof DeclaredType declared && !name.equals("java.lang.Class")) {
            for (TypeMirror argument : declared.getTypeArguments()) {
                String live = liveResult(argument, false);
                if (live != null) {
                    return live;
                }
            }
        }
        return null;
    }
}
