package dev.pooled.processor.read;

import java.util.Comparator;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/** A class by name, since an element is good for one round only. The module is null where the compiler has none. */
public record ElementName(@Nullable String module, String name) {
    /** Compilers differ in the order in which they list classes, and that must not decide who gets a clash's error. */
    public static final Comparator<ElementName> ORDER =
            Comparator.comparing(ElementName::name).thenComparing(name -> String.valueOf(name.module));

    public static ElementName of(TypeElement type, Elements elements) {
        ModuleElement module = elements.getModuleOf(type);
        return new ElementName(
                module == null ? null : module.getQualifiedName().toString(),
                type.getQualifiedName().toString());
    }

    public @Nullable TypeElement find(Elements elements) {
        ModuleElement from = module == null ? null : elements.getModuleElement(module);
        return from == null ? elements.getTypeElement(name) : elements.getTypeElement(from, name);
    }
}
