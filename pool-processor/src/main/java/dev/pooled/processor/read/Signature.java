package dev.pooled.processor.read;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import dev.pooled.processor.read.Supertype.Argument;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Types;

/** Declares a member again, for a client or a facade. It copies no modifiers. */
final class Signature {
    private final Member member;
    private final ExecutableElement method;
    private final boolean erased;
    private final UsedTypes used;
    private final Context context;
    private final Set<String> takenNames;
    private final List<String> variables = new ArrayList<>();
    private boolean faithful = true;

    /** Notes the types and warnings in {@code used}. No type variable of the method may hide one of {@code takenNames}. */
    Signature(Member member, UsedTypes used, Set<String> takenNames) {
        this.takenNames = takenNames;
        this.member = member;
        this.method = member.chosen().method();
        this.erased = member.chosen().owner().isErased();
        this.used = used;
        this.context = used.context();
    }

    /** Says whether what {@link #declare} returned can override the member. */
    boolean isFaithful() {
        return faithful;
    }

    /** Returns the method without a body. */
    MethodSpec.Builder declare() throws CannotForwardException {
        requireCallable();
        nameVariables();
        TypeConverter converter = converterFor(member.chosen(), used);
        Map<String, Argument> scope = scopeOf(member.chosen());
        MethodSpec.Builder declared =
                MethodSpec.methodBuilder(member.chosen().name()).addModifiers(Modifier.PUBLIC);
        for (int i = 0; i < variables.size(); i++) {
            declared.addTypeVariable(variable(method.getTypeParameters().get(i), variables.get(i), converter, scope));
        }
        NameAllocator names = new NameAllocator();
        for (VariableElement parameter : method.getParameters()) {
            TypeName type = erased ? converter.erase(parameter.asType()) : converter.narrow(parameter.asType(), scope);
            declared.addParameter(ParameterSpec.builder(
                            type, names.newName(parameter.getSimpleName().toString(), new Object()))
                    .addAnnotations(nullnessBeside(type, parameter))
                    .build());
        }
        declared.varargs(method.isVarArgs()).addExceptions(exceptions());
        for (TypeElement type : used.types()) {
            if (!context.canSee(type)) {
                throw new CannotForwardException(type.getQualifiedName() + " is not visible");
            }
        }
        TypeName result = result(scope);
        noteWarnings();
        // Where put(Object) overrides put(T), only a class that is itself generic can implement both.
        faithful &= member.overridden().stream()
                .allMatch(old -> old.key(context.types()).equals(member.key()));
        // Where the item's type arguments make the array reifiable, javac calls the annotation redundant.
        if (!erased && hasGenericVarargs() && Annotations.has(method, SafeVarargs.class.getName())) {
            declared.addAnnotation(SafeVarargs.class).addModifiers(Modifier.FINAL);
        }
        return declared.returns(result)
                .addAnnotations(Annotations.deprecation(List.of(method), context))
                .addAnnotations(nullnessBeside(result, method));
    }

    private void requireCallable() throws CannotForwardException {
        if (!SourceVersion.isName(member.chosen().name())) {
            throw new CannotForwardException("its name is not a Java identifier");
        }
        if (PreviewApis.includes(method, context.release())) {
            throw new CannotForwardException("it is a preview API");
        }
        if (member.key().equals("finalize()")) {
            throw new CannotForwardException("the garbage collector would call it");
        }
        if (member.key().equals("clone()") && !overridesObjectClone()) {
            throw new CannotForwardException("no class can declare it beside Object.clone()");
        }
        if (method.isVarArgs()
                && method.getModifiers().contains(Modifier.NATIVE)
                && context.elements().getPackageOf(method).getQualifiedName().contentEquals("java.lang.invoke")) {
            throw new CannotForwardException("its signature depends on the call");
        }
    }

    private boolean overridesObjectClone() {
        TypeMirror result = method.getReturnType();
        return !result.getKind().isPrimitive()
                && !Declaration.erasedName(result, context.types()).equals("void")
                && method.getTypeParameters().isEmpty()
                && method.getThrownTypes().stream()
                        .allMatch(thrown -> Subtypes.isAny(
                                thrown,
                                Set.of(
                                        "java.lang.CloneNotSupportedException",
                                        "java.lang.RuntimeException",
                                        "java.lang.Error")));
    }

    /** Keeps the method's type variables from hiding a class that a type argument of the item brought in. */
    private void nameVariables() {
        if (erased || method.getTypeParameters().isEmpty()) {
            return;
        }
        UsedTypes arguments = used.fresh();
        member.chosen()
                .owner()
                .scope()
                .values()
                .forEach(argument -> new TypeConverter(arguments)
                        .widen(
                                argument.parameter().asType(),
                                member.chosen().owner().scope()));
        NameAllocator names = new NameAllocator();
        Stream.concat(arguments.topLevelNames().stream(), takenNames.stream())
                .distinct()
                .forEach(taken -> names.newName(taken, taken));
        method.getTypeParameters()
                .forEach(variable ->
                        variables.add(names.newName(variable.getSimpleName().toString(), new Object())));
    }

    private TypeConverter converterFor(Declaration declaration, UsedTypes into) {
        Map<String, String> renamed = new HashMap<>();
        List<? extends TypeParameterElement> own = declaration.method().getTypeParameters();
        for (int i = 0; i < Math.min(own.size(), variables.size()); i++) {
            renamed.put(own.get(i).getSimpleName().toString(), variables.get(i));
        }
        return new TypeConverter(into, renamed);
    }

    private static Map<String, Argument> scopeOf(Declaration declaration) {
        Map<String, Argument> scope = declaration.owner().scope();
        declaration
                .method()
                .getTypeParameters()
                .forEach(hiding -> scope.remove(hiding.getSimpleName().toString()));
        return scope;
    }

    private TypeVariableName variable(
            TypeParameterElement variable, String name, TypeConverter converter, Map<String, Argument> scope)
            throws CannotForwardException {
        List<TypeName> bounds = new ArrayList<>();
        for (TypeMirror bound : variable.getBounds()) {
            bounds.add(converter.narrow(bound, scope));
        }
        if (bounds.stream().anyMatch(ArrayTypeName.class::isInstance)) {
            throw new CannotForwardException("an array cannot bound a type variable");
        }
        // Object matters as the first of several bounds, where it sets the erasure.
        return TypeVariableName.get(name).withBounds(bounds.equals(List.of(ClassName.OBJECT)) ? List.of() : bounds);
    }

    /** Returns the result type, or {@code Object} in place of one that generated code cannot name. */
    private TypeName result(Map<String, Argument> scope) {
        UsedTypes trial = used.fresh();
        TypeName result = widen(method.getReturnType(), member.chosen(), scope, trial);
        if (!trial.types().stream().allMatch(context::canSee)) {
            faithful = false;
            return ClassName.OBJECT;
        }
        used.addAll(trial);
        return result;
    }

    private TypeName widen(TypeMirror type, Declaration declaration, Map<String, Argument> scope, UsedTypes into) {
        TypeConverter converter = converterFor(declaration, into);
        return erased || declaration.owner().isErased() ? converter.erase(type) : converter.widen(type, scope);
    }

    private List<TypeName> exceptions() {
        Types types = context.types();
        boolean ambiguous = member.isAmbiguous(types);
        List<TypeName> exceptions = new ArrayList<>();
        for (Declaration declaration : member.declarations()) {
            List<? extends TypeMirror> declared = declaration.method().getThrownTypes();
            for (int i = 0; i < declared.size(); i++) {
                TypeMirror resolved = declaration.resolved().getThrownTypes().get(i);
                boolean allowed = member.declarations().size() == 1 || member.mayThrow(resolved, types);
                // An ambiguous call is made on one declaration, so it throws what that one does.
                if (ambiguous ? declaration.equals(member.chosen()) : allowed) {
                    faithful &= allowed;
                    TypeName name = widen(declared.get(i), declaration, scopeOf(declaration), used);
                    if (!exceptions.contains(name)) {
                        exceptions.add(name);
                    }
                }
            }
        }
        return exceptions;
    }

    /** Returns the element's nullness annotations, unless the compiler reports them on its type as well. */
    private List<AnnotationSpec> nullnessBeside(TypeName type, Element element) {
        TypeName leaf = type;
        while (leaf instanceof ArrayTypeName array) {
            leaf = array.componentType();
        }
        List<AnnotationSpec> annotations = Annotations.nullness(element, context);
        annotations.removeAll(leaf.annotations());
        return annotations;
    }

    private boolean hasGenericVarargs() {
        List<? extends TypeMirror> parameters = member.chosen().resolved().getParameterTypes();
        return method.isVarArgs() && !Subtypes.isReifiable(parameters.get(parameters.size() - 1));
    }

    private void noteWarnings() {
        Stream.concat(member.declarations().stream(), member.overridden().stream())
                .map(Declaration::method)
                .forEach(other -> {
                    used.use(other);
                    if (other.isVarArgs() != method.isVarArgs()) {
                        used.warn("overrides");
                    }
                    if (erased || other.getTypeParameters().size() != variables.size()) {
                        used.warn("unchecked");
                    }
                });
        if (hasGenericVarargs()) {
            used.warn("unchecked", "varargs");
        }
        // The JDK's restricted methods are all here. Their mark is hidden from processors under --release.
        String owner = member.chosen().owner().element().getQualifiedName().toString();
        if (owner.startsWith("java.lang.foreign.")
                || owner.equals("java.lang.Runtime")
                || owner.equals("java.lang.ModuleLayer.Controller")) {
            used.warn("restricted");
        }
    }
}
