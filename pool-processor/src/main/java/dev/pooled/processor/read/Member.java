package dev.pooled.processor.read;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Types;

/**
 * One public instance method of a type, merged from all the declarations that it inherits for it.
 *
 * @param key the name and erased parameter types
 * @param declarations those that nothing overrides, the most specific first
 * @param overridden the others, which matter only for the warnings that they draw
 */
record Member(String key, List<Declaration> declarations, List<Declaration> overridden) {
    Declaration chosen() {
        return declarations.get(0);
    }

    /** Returns the qualified names of the types that declare it. */
    Set<String> declaredIn() {
        return Stream.concat(declarations.stream(), overridden.stream())
                .map(declaration -> declaration.owner().name())
                .collect(Collectors.toSet());
    }

    /**
     * Lists the members that these supertypes of {@code site} declare. They are sorted by key, because compilers differ
     * in the order of a class's methods.
     */
    static List<Member> listOf(Collection<Supertype> hierarchy, DeclaredType site, Context context) {
        // Only methods of one name and arity are compared, which keeps the work linear.
        Map<String, List<Declaration>> overloads = new HashMap<>();
        for (Supertype written : hierarchy) {
            if (written.isMissing() || written.element().getQualifiedName().contentEquals("java.lang.Object")) {
                continue;
            }

            DeclaredType generic = Supertype.isGeneric(written.element())
                    ? Subtypes.asSupertype(site, written.element(), context.types())
                    : null;
            // Above a raw type javac erases everything, while ecj stops at the first class that is not generic.
            Supertype owner = generic != null && !Supertype.isRaw(generic)
                    ? new Supertype(written.reference(), written.outer(), false)
                    : written;
            for (ExecutableElement method :
                    ElementFilter.methodsIn(owner.element().getEnclosedElements())) {
                if (method.getModifiers().contains(Modifier.PUBLIC)
                        && !method.getModifiers().contains(Modifier.STATIC)) {
                    // ecj's asMemberOf takes the first method that erases alike, so it is asked as little as possible.
                    TypeMirror resolved = generic != null && (owner.isErased() || Subtypes.hasVariable(method.asType()))
                            ? context.types().asMemberOf(generic, method)
                            : method.asType();
                    overloads
                            .computeIfAbsent(
                                    method.getSimpleName() + "/"
                                            + method.getParameters().size(),
                                    key -> new ArrayList<>())
                            .add(new Declaration(method, owner, (ExecutableType) resolved));
                }
            }
        }
        List<Member> members = new ArrayList<>();
        overloads.values().forEach(group -> members.addAll(merge(group, context)));
        members.sort(Comparator.comparing(Member::key));
        return members;
    }

    private static List<Member> merge(List<Declaration> overloads, Context context) {
        Types types = context.types();
        Map<String, List<Declaration>> equivalent = new TreeMap<>();
        for (Declaration candidate : overloads) {
            if (overloads.stream().noneMatch(other -> overrides(other, candidate, context))) {
                equivalent
                        .computeIfAbsent(candidate.key(types), key -> new ArrayList<>())
                        .add(candidate);
            }
        }
        List<Member> members = new ArrayList<>();
        equivalent.forEach((key, declarations) -> {
            declarations.sort(Comparator.comparing(declaration -> declaration.declaredKey(types)));
            Declaration best = declarations.get(0);
            for (Declaration candidate : declarations) {
                best = isMoreSpecific(candidate, best, types) ? candidate : best;
            }
            declarations.remove(best);
            declarations.add(0, best);
            List<Declaration> overridden = overloads.stream()
                    .filter(old -> declarations.stream().anyMatch(declaration -> overrides(declaration, old, context)))
                    .toList();
            members.add(new Member(key, List.copyOf(declarations), overridden));
        });
        return members;
    }

    private static boolean overrides(Declaration newer, Declaration older, Context context) {
        TypeElement subtype = newer.owner().element();
        TypeElement supertype = older.owner().element();
        Types types = context.types();
        return !subtype.equals(supertype)
                && types.isSubtype(types.erasure(subtype.asType()), types.erasure(supertype.asType()))
                && context.elements().overrides(newer.method(), older.method(), subtype);
    }

    /** Says whether a method written like {@code one} implements both better than one written like {@code other}. */
    private static boolean isMoreSpecific(Declaration one, Declaration other, Types types) {
        boolean covers = one.isSubsignatureOf(other, types);
        if (covers != other.isSubsignatureOf(one, types)) {
            return covers;
        }
        TypeMirror result = one.resolved().getReturnType();
        TypeMirror otherResult = other.resolved().getReturnType();
        if (isNarrower(result, otherResult, types) || isNarrower(otherResult, result, types)) {
            return isNarrower(result, otherResult, types);
        }
        if (isImplemented(one) != isImplemented(other)) {
            return isImplemented(one);
        }
        // Of put(T) and put(String), only the second can be singled out in a call.
        return one.key(types).equals(one.declaredKey(types))
                && !other.key(types).equals(other.declaredKey(types));
    }

    private static boolean isNarrower(TypeMirror one, TypeMirror other, Types types) {
        if (one.getKind().isPrimitive()
                || Declaration.erasedName(one, types).equals("void")
                || Declaration.erasedName(other, types).equals("void")) {
            return false;
        }
        return Declaration.erasedName(one, types).equals(Declaration.erasedName(other, types))
                ? types.isSubtype(one, other) && !types.isSubtype(other, one)
                : types.isSubtype(types.erasure(one), types.erasure(other));
    }

    private static boolean isImplemented(Declaration declaration) {
        return declaration.owner().element().getKind().isClass()
                && !declaration.method().getModifiers().contains(Modifier.ABSTRACT);
    }

    /** Says whether two declarations erase alike although neither can stand for the other. */
    boolean clashes(Types types) {
        return declarations.stream()
                .anyMatch(other -> !other.equals(chosen()) && !chosen().isSubsignatureOf(other, types));
    }

    /** Says whether a plain call is ambiguous, as it is between {@code put(T)} and {@code put(String)}. */
    boolean isAmbiguous(Types types) {
        Declaration chosen = chosen();
        return declarations.stream()
                .anyMatch(other -> !other.declaredKey(types).equals(chosen.declaredKey(types))
                        && (!isImplemented(chosen) || isImplemented(other)));
    }

    /** Says whether every declaration allows this exception. */
    boolean mayThrow(TypeMirror exception, Types types) {
        return declarations.stream()
                .allMatch(declaration -> declaration.resolved().getThrownTypes().stream()
                        .anyMatch(allowed -> types.isSubtype(types.erasure(exception), types.erasure(allowed))));
    }
}
