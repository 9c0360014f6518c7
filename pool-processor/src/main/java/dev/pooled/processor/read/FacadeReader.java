package dev.pooled.processor.read;

import dev.pooled.processor.model.ForwardedMethod.Delivery;
import dev.pooled.processor.model.ForwardedType;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Checks that an interface can be a facade: the item implements it, and no result outlives its call's lease. */
final class FacadeReader {
    private final Context context;
    private final AnnotationSite site;
    private final TypeMirror item;
    private final TypeMirror facade;
    private final String facadeName;
    private final Endings endings;
    private final Set<String> guarded;

    private final Map<String, Supertype> itemHierarchy;
    private boolean closeReturnsValue;

    FacadeReader(
            Context context,
            AnnotationSite site,
            TypeMirror item,
            TypeMirror facade,
            Endings endings,
            Set<String> guarded) {
        this.endings = endings;
        this.guarded = guarded;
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
        ForwardedType forwarded = ForwardedTypeReader.ofItem(context, site, (DeclaredType) item, root)
                .read(generated, this::forwards, endings::effectOf, Set.of());
        forwarded
                .omitted()
                .forEach((method, reason) ->
                        site.reportAt("facade", Problem.FACADE_METHOD, facadeName + "." + method, reason));
        if (!forwarded.implemented() && forwarded.omitted().isEmpty()) {
            site.reportAt(
                    "facade",
                    Problem.FACADE_METHOD,
                    "every method of " + facadeName,
                    closeReturnsValue
                            ? "its close() returns a value, which only closing an item can make"
                            : "a signature has a wildcard of the item's type, or a type that is not visible");
        }
        return forwarded;
    }

    /** Says whether the facade forwards the member, and reports it if its result would outlive the lease. */
    private boolean forwards(Member member) {
        Declaration chosen = member.chosen();
        if (member.key().equals(ForwardedTypeReader.CLOSE)) {
            closeReturnsValue = chosen.method().getReturnType().getKind() != TypeKind.VOID;
            return false;
        }
        TypeMirror value = Results.valueOf(member, context.types());
        boolean followed = Results.deliveryOf(member, context.types()) == Delivery.POSSIBLE_STAGE;
        String live = value == null ? null : liveResult(value, followed);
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

    /** Describes the part of a value that would still need the item, looking into arrays and type arguments. */
    private @Nullable String liveResult(TypeMirror type, boolean followed) {
        String name = Declaration.erasedName(type, context.types());
        Set<String> names = Subtypes.namesOf(type);
        if (names.contains(facadeName) || (itemHierarchy.containsKey(name) && !Results.UNIVERSAL.contains(name))) {
            return "the item itself (" + name + ")";
        }
        String kind = followed && names.contains(Results.STAGE) ? null : LiveResults.kindOf(type, context);
        if (kind != null || !Collections.disjoint(names, guarded)) {
            return (kind != null ? kind : "a guarded object") + " (" + name + ")";
        }
        for (TypeMirror part : Results.partsOf(type, context.types())) {
            String live = liveResult(part, false);
            if (live != null) {
                return live;
            }
        }
        return null;
    }
}
