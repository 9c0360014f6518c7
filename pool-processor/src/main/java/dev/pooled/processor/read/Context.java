package dev.pooled.processor.read;

import java.util.HashSet;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;

/** The compiler as seen from one annotated class, whose package the generated code joins. */
record Context(Elements elements, Types types, SourceVersion release, TypeElement origin) {
    Context(ProcessingEnvironment environment, TypeElement origin) {
        this(environment.getElementUtils(), environment.getTypeUtils(), environment.getSourceVersion(), origin);
    }

    String packageName() {
        return elements.getPackageOf(origin).getQualifiedName().toString();
    }

    @Nullable
    TypeElement find(String name) {
        return new ElementName(ElementName.of(origin, elements).module(), name).find(elements);
    }

    boolean inNamedModule() {
        ModuleElement module = elements.getModuleOf(origin);
        return module != null && !module.isUnnamed();
    }

    /** Says whether the modifiers of the type, and of the classes around it, let generated code name it. */
    boolean mayAccess(TypeElement type) {
        for (Element step = type; step instanceof TypeElement; step = step.getEnclosingElement()) {
            Set<Modifier> modifiers = step.getModifiers();
            if (!modifiers.contains(Modifier.PUBLIC)
                    && (modifiers.contains(Modifier.PRIVATE)
                            || !elements.getPackageOf(step).getQualifiedName().contentEquals(packageName()))) {
                return false;
            }
        }
        return true;
    }

    /** Says whether both modifiers and module declarations let generated code name the type. */
    boolean canSee(TypeElement type) {
        ModuleElement from = elements.getModuleOf(origin);
        ModuleElement owner = elements.getModuleOf(type);
        return mayAccess(type)
                && (from == null
                        || owner == null
                        || owner.isUnnamed()
                        || owner.equals(from)
                        || elements.isAutomaticModule(owner)
                        || (exports(owner, elements.getPackageOf(type), from)
                                && (from.isUnnamed() || reads(from, owner, true, new HashSet<>()))));
    }

    static boolean isPublic(TypeElement type) {
        return type.getModifiers().contains(Modifier.PUBLIC)
                && (!(type.getEnclosingElement() instanceof TypeElement outer) || isPublic(outer));
    }

    private static boolean exports(ModuleElement owner, PackageElement exported, ModuleElement to) {
        return ElementFilter.exportsIn(owner.getDirectives()).stream()
                .anyMatch(export -> export.getPackage().getQualifiedName().equals(exported.getQualifiedName())
                        && (export.getTargetModules() == null
                                || export.getTargetModules().contains(to)));
    }

    private static boolean reads(ModuleElement from, ModuleElement target, boolean direct, Set<ModuleElement> seen) {
        return ElementFilter.requiresIn(from.getDirectives()).stream()
                .filter(requires -> direct || requires.isTransitive())
                .map(ModuleElement.RequiresDirective::getDependency)
                .anyMatch(next -> next.equals(target) || (seen.add(next) && reads(next, target, false, seen)));
    }
}
