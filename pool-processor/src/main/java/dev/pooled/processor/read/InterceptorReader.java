package dev.pooled.processor.read;

import dev.pooled.processor.model.Api;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** Works out what a client forwards to where the item is an {@code Interceptor}, and which calls the item answers. */
final class InterceptorReader {
    private static final Set<String> UNCHECKED = Set.of(RuntimeException.class.getName(), Error.class.getName());
    private static final Set<String> BASES = Set.of(Api.INTERCEPTOR.canonicalName(), Results.OBJECT);

    private final Types types;
    private final AnnotationSite site;
    private final TypeMirror target;
    private final @Nullable DeclaredType interceptor;

    InterceptorReader(Context context, AnnotationSite site, TypeMirror item) {
        this.types = context.types();
        this.site = site;
        TypeElement base = context.find(Api.INTERCEPTOR.canonicalName());
        DeclaredType extended = base != null && item instanceof DeclaredType declared
                ? Subtypes.asSupertype(declared, base, types)
                : null;
        if (extended != null
                && !extended.getTypeArguments().isEmpty()
                && extended.getTypeArguments().get(0) instanceof DeclaredType argument
                && context.canSee((TypeElement) argument.asElement())) {
            this.target = argument;
            this.interceptor = (DeclaredType) item;
            return;
        }
        if (extended != null) {
            site.reportOnClass(Problem.INTERCEPTOR_TARGET, Declaration.erasedName(item, types));
        }
        this.target = item;
        this.interceptor = null;
    }

    /** Returns the type whose methods the client has: an interceptor's target, and otherwise the item. */
    TypeMirror target() {
        return target;
    }

    /** Returns the keys of the target's methods that the item answers, or null if it is no interceptor. */
    @Nullable
    Set<String> intercepted(List<Member> ofTarget) {
        if (interceptor == null) {
            return null;
        }
        Map<String, Member> byKey = ofTarget.stream().collect(Collectors.toMap(Member::key, member -> member));
        // The client never forwards close(), and the others are the item's own business.
        byKey.keySet()
                .removeAll(Set.of(ForwardedTypeReader.CLOSE, "equals(java.lang.Object)", "hashCode()", "toString()"));
        Set<String> intercepted = new HashSet<>();
        for (Supertype owner : Supertype.of(interceptor).hierarchy().values()) {
            if (BASES.contains(owner.name()) || !owner.element().getKind().isClass()) {
                continue;
            }
            for (ExecutableElement method :
                    ElementFilter.methodsIn(owner.element().getEnclosedElements())) {
                Declaration own =
                        new Declaration(method, owner, (ExecutableType) types.asMemberOf(interceptor, method));
                Member member = byKey.get(own.key(types));
                if (member != null && intercepted.add(member.key())) {
                    String misfit = misfit(own, member);
                    if (misfit != null) {
                        site.reportOnClass(Problem.INTERCEPTOR_METHOD, owner.name() + "." + member.key(), misfit);
                    }
                }
            }
        }
        return intercepted;
    }

    private @Nullable String misfit(Declaration own, Member member) {
        Set<Modifier> modifiers = own.method().getModifiers();
        if (!modifiers.contains(Modifier.PUBLIC) || modifiers.contains(Modifier.STATIC)) {
            return "it is not a public instance method";
        }
        TypeMirror result = own.resolved().getReturnType();
        TypeMirror expected = member.chosen().resolved().getReturnType();
        boolean fits = (result.getKind() == TypeKind.VOID || expected.getKind() == TypeKind.VOID)
                ? result.getKind() == expected.getKind()
                : types.isSubtype(types.erasure(result), types.erasure(expected));
        if (!fits) {
            return "it does not return " + Declaration.erasedName(expected, types);
        }
        return own.resolved().getThrownTypes().stream()
                .filter(thrown -> !Subtypes.isAny(thrown, UNCHECKED) && !member.mayThrow(thrown, types))
                .map(thrown -> "it throws " + Declaration.erasedName(thrown, types))
                .findFirst()
                .orElse(null);
    }
}
