package dev.pooled.processor.read;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import dev.pooled.processor.model.ForwardedMethod;
import dev.pooled.processor.model.ForwardedMethod.ErasedCall;
import dev.pooled.processor.model.ForwardedMethod.Result;
import dev.pooled.processor.model.ForwardedType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** Works out the methods of a client or a facade from one type in the item's hierarchy. */
final class ForwardedTypeReader {
    static final String STAGE = "java.util.concurrent.CompletionStage";
    private static final Set<String> ABOVE_STAGES = Set.of("java.lang.Object", "java.util.concurrent.Future");
    private static final Set<String> STANDARD_STAGES = Set.of(STAGE, "java.util.concurrent.CompletableFuture");

    /** Left to {@code Object}, or written apart from the rest. */
    private static final Set<String> NOT_FORWARDED =
            Set.of("equals(java.lang.Object)", "hashCode()", "toString()", "close()");

    /** By convention these end an object's life. A wrong guess costs one new item; no guess would lend a dead one. */
    private static final Set<String> ENDINGS =
            Set.of("close", "shutdown", "shutdownNow", "abort", "dispose", "destroy");

    private static final Set<String> ENDED_BY_END = Set.of("java.util.zip.Deflater", "java.util.zip.Inflater");

    private final Context context;
    private final Types types;
    private final AnnotationSite site;
    private final Supertype root;
    private final Map<String, Supertype> hierarchy;
    private final DeclaredType item;

    /** Reads {@code root}, which is the item's type or one above it. */
    ForwardedTypeReader(Context context, AnnotationSite site, DeclaredType item, Supertype root) {
        this.context = context;
        this.types = context.types();
        this.site = site;
        this.root = root;
        this.hierarchy = root.hierarchy();
        this.item = item;
    }

    /**
     * @param generated the simple names of the pool's own classes
     * @param wanted says which members to forward
     */
    ForwardedType read(Set<String> generated, Predicate<Member> wanted) {
        Set<String> hidden = isImplementable(root.element()) ? memberTypeNames() : Set.of();
        UsedTypes ofClass = new UsedTypes(context, generated, hidden);
        TypeConverter converter = new TypeConverter(ofClass);
        TypeName type = root.isErased()
                ? converter.erase(root.reference())
                : converter.widen(root.reference(), root.outer()).withoutAnnotations();
        boolean implemented = isImplementable(root.element()) && !TypeConverter.hasWildcardArgument(type);
        Set<String> missing = new TreeSet<>();
        List<ForwardedMethod> methods = new ArrayList<>();
        Map<String, String> omitted = new TreeMap<>();
        List<Member> members = Member.listOf(hierarchy.values(), withoutWildcards(item), context);
        for (Member member : members) {
            if (NOT_FORWARDED.contains(member.key())) {
                member.declarations().forEach(declaration -> ofClass.use(declaration.method()));
                continue;
            }
            // A preview default method is inherited, as it would be by a client compiled for an earlier release.
            ExecutableElement method = member.chosen().method();
            if ((method.isDefault() && PreviewApis.isMarked(method)) || !wanted.test(member)) {
                continue;
            }
            UsedTypes used = ofClass.fresh();
            Signature signature = new Signature(member, used, ofClass.types());
            try {
                methods.add(forward(
                        member,
                        signature
                                .declare()
                                .addAnnotations(Annotations.nullMarking(method, root.element(), context))
                                .build(),
                        used));
                implemented &= signature.isFaithful();

            } catch (CannotForwardException problem) {
                omitted.put(member.key(), problem.reason);
            }
            missing.addAll(used.missing());
        }
        missing.forEach(name -> site.reportOnClass(Problem.UNRESOLVED_TYPE, name));
        // An unresolved type compares equal to any other, so the checks would only add noise.
        if (missing.isEmpty()) {
            members.forEach(this::check);
        }
        implemented &= omitted.isEmpty();
        if (implemented && hierarchy.containsKey("java.io.Serializable")) {
            ofClass.warn("serial");
        }
        if (hasLambdaOverloads(members)) {
            ofClass.warn("overloads");
        }
        Set<String> keys = members.stream().map(Member::key).collect(Collectors.toSet());
        return new ForwardedType(
                type,
                implemented,
                hierarchy.keySet(),
                methods,
                omitted,
                keys.contains("close()"),
                keys.contains("toString()") || !root.element().getModifiers().contains(Modifier.FINAL),
                hidden,
                Annotations.nullMarking(root.element(), context.elements().getPackageOf(context.origin()), context),
                ofClass.warnings());
    }

    static boolean isImplementable(TypeElement type) {
        return type.getKind() == ElementKind.INTERFACE && !type.getModifiers().contains(Modifier.SEALED);
    }

    private Set<String> memberTypeNames() {
        return hierarchy.values().stream()
                .flatMap(supertype -> ElementFilter.typesIn(supertype.element().getEnclosedElements()).stream())
                .map(type -> type.getSimpleName().toString())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Stands each wildcard's bound in for it, because compilers differ in what members of a wildcard type are. */
    private DeclaredType withoutWildcards(DeclaredType type) {
        TypeElement element = (TypeElement) type.asElement();
        if (type.getTypeArguments().stream().noneMatch(WildcardType.class::isInstance)) {
            return type;
        }
        TypeMirror[] arguments = type.getTypeArguments().toArray(TypeMirror[]::new);
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i] instanceof WildcardType wildcard) {
                TypeMirror bound =
                        wildcard.getExtendsBound() != null ? wildcard.getExtendsBound() : wildcard.getSuperBound();
                arguments[i] = bound != null
                        ? bound
                        : types.erasure(element.getTypeParameters().get(i).asType());
            }
        }
        return Supertype.isInner(element) && type.getEnclosingType() instanceof DeclaredType outer
                ? types.getDeclaredType(withoutWildcards(outer), element, arguments)
                : types.getDeclaredType(element, arguments);
    }

    private void check(Member member) {
        String owner = root.element().getSimpleName().toString();
        if (member.key().equals("close()")
                && member.chosen().method().getReturnType().getKind() != TypeKind.VOID) {
            site.reportOnClass(Problem.CLOSE_RETURNS_VALUE, owner);
        } else if (member.clashes(types)) {
            site.reportOnClass(Problem.ERASURE_CLASH, owner, member.key());
        }
    }

    private ForwardedMethod forward(Member member, MethodSpec signature, UsedTypes used) throws CannotForwardException {
        Declaration chosen = member.chosen();
        TypeMirror returned = chosen.resolved().getReturnType();
        String resultClass = Declaration.erasedName(returned, types);
        Result result = Result.VALUE;
        if (Subtypes.isAny(returned, Set.of(STAGE)) && !signature.returnType().equals(ClassName.OBJECT)) {
            result = returned instanceof DeclaredType && STANDARD_STAGES.contains(resultClass)
                    ? Result.STANDARD_STAGE
                    : Result.POSSIBLE_STAGE;
        } else if (signature.returnType() instanceof TypeVariableName || ABOVE_STAGES.contains(resultClass)) {
            result = Result.POSSIBLE_STAGE;
        }
        boolean endsItem = ENDINGS.contains(chosen.name())
                || (member.key().equals("end()") && ENDED_BY_END.stream().anyMatch(hierarchy::containsKey));
        ErasedCall erasedCall = member.isAmbiguous(types) ? erasedCall(chosen, used) : null;
        return new ForwardedMethod(
                signature, used.warnings(), result, resultClass, classToken(signature), endsItem, erasedCall);
    }

    private ErasedCall erasedCall(Declaration chosen, UsedTypes used) throws CannotForwardException {
        if (!context.canSee(chosen.owner().element())) {
            throw new CannotForwardException("a call to it is ambiguous");
        }
        used.warn("cast", "unchecked");
        TypeConverter converter = new TypeConverter(used);
        ExecutableElement method = chosen.method();
        return new ErasedCall(
                converter.erase(chosen.owner().reference()),
                method.getParameters().stream()
                        .map(parameter -> converter.erase(parameter.asType()))
                        .toList());
    }

    private static @Nullable String classToken(MethodSpec signature) {
        if (!(signature.returnType() instanceof TypeVariableName result)) {
            return null;
        }
        for (ParameterSpec parameter : signature.parameters()) {
            if (parameter.type() instanceof ParameterizedTypeName type
                    && type.rawType().canonicalName().equals("java.lang.Class")
                    && type.typeArguments().get(0) instanceof TypeVariableName argument
                    && argument.name().equals(result.name())) {
                return parameter.name();
            }
        }
        return null;
    }

    /** Says whether two overloads take a lambda in the same place, which javac warns of wherever they are declared. */
    private boolean hasLambdaOverloads(List<Member> members) {
        Map<String, String> firstAt = new HashMap<>();
        for (Member member : members) {
            List<? extends TypeMirror> parameters = member.chosen().resolved().getParameterTypes();
            for (int i = 0; i < parameters.size(); i++) {
                if (parameters.get(i).getKind() == TypeKind.DECLARED
                        && types.asElement(parameters.get(i)) instanceof TypeElement type
                        && type.getKind().isInterface()
                        && context.elements().isFunctionalInterface(type)) {
                    String name = type.getQualifiedName().toString();
                    String place = member.chosen().name() + "/" + parameters.size() + "/" + i;
                    if (!firstAt.computeIfAbsent(place, first -> name).equals(name)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }
}
