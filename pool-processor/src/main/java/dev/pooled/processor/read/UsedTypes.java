package dev.pooled.processor.read;

import com.palantir.javapoet.ClassName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;

/** The classes that one piece of generated code names, and the compiler warnings that naming them draws. */
final class UsedTypes {
    private final Context context;
    private final Set<String> generated;
    private final Set<String> hidden;
    private final Set<TypeElement> types = new LinkedHashSet<>();
    private final Set<String> missing = new TreeSet<>();
    private final Set<String> warnings = new TreeSet<>();

    /**
     * @param generated the simple names of the pool's own classes, which need no waiting for
     * @param hidden the simple names that inherited member types take in the generated class
     */
    UsedTypes(Context context, Set<String> generated, Set<String> hidden) {
        this.context = context;
        this.generated = generated;
        this.hidden = hidden;
    }

    /** Starts a separate tally for another piece of the same class. */
    UsedTypes fresh() {
        return new UsedTypes(context, generated, hidden);
    }

    void addAll(UsedTypes other) {
        types.addAll(other.types);
        missing.addAll(other.missing);
        warnings.addAll(other.warnings);
    }

    Context context() {
        return context;
    }

    /** Names the class for use with type arguments. */
    ClassName name(DeclaredType type) {
        TypeElement element = (TypeElement) type.asElement();
        if (Supertype.isMissing(type)) {
            String written = element.getQualifiedName().toString();
            String simple = element.getSimpleName().toString();
            if (generated.contains(simple)) {
                return ClassName.get(context.packageName(), simple);
            }
            missing.add(written.isEmpty() ? simple : written);
            return ClassName.OBJECT;
        }
        if (types.add(element)) {
            for (Element step = element; step instanceof TypeElement; step = step.getEnclosingElement()) {
                use(step);
            }
        }
        ClassName name = ClassName.get(element);
        ClassName top = name.topLevelClassName();
        if (!hidden.contains(top.simpleName())) {
            return name;
        }
        // JavaPoet would shorten a class of the same package, or import the outer class, although the name is taken.
        List<String> path = name.simpleNames();
        return ClassName.get(
                "", top.canonicalName(), path.subList(1, path.size()).toArray(String[]::new));
    }

    /** Names the class for use without type arguments. */
    ClassName rawName(DeclaredType type) {
        if (!Supertype.isMissing(type) && Supertype.isGeneric((TypeElement) type.asElement())) {
            warn("rawtypes", "unchecked");
        }
        return name(type);
    }

    /** Notes that the code names this class, or calls or overrides this method. */
    void use(Element element) {
        if (context.elements().isDeprecated(element)) {
            // javac warns of removal even inside deprecated code, and ignores "all".
            warn("deprecation", "removal");
        }
    }

    void warn(String... categories) {
        warnings.addAll(List.of(categories));
    }

    Set<TypeElement> types() {
        return types;
    }

    /** Returns the simple names by which the code refers to those types. */
    Set<String> topLevelNames() {
        return types.stream()
                .map(type -> ClassName.get(type).topLevelClassName().simpleName())
                .collect(Collectors.toSet());
    }

    /** Returns the names that do not resolve, or not yet. */
    Set<String> missing() {
        return missing;
    }

    Set<String> warnings() {
        return warnings;
    }
}
