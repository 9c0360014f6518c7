package dev.pooled.processor.write;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.pooled.processor.model.ForwardedMethod;
import dev.pooled.processor.model.ForwardedType;
import dev.pooled.processor.model.KeyType;
import dev.pooled.processor.model.PoolModel;
import java.util.Objects;
import javax.lang.model.element.Modifier;

/** Adds {@code facade()} to a pool, and the inner class behind it. */
final class FacadeWriter {
    /** How a keyed facade's methods name its key, since they may have a parameter called {@code key}. */
    static final String KEY = "this.key";

    private FacadeWriter() {}

    static void addTo(TypeSpec.Builder poolType, PoolModel pool, ForwardedType forwarded) {
        ClassName name = pool.poolClass().nestedClass("LeasingFacade");
        // Neither private nor final, because it may be a bean that a container proxies.
        TypeSpec.Builder facade = TypeSpec.classBuilder(name)
                .addAnnotations(forwarded.nullMarking())
                .addSuperinterface(forwarded.type())
                .alwaysQualify(forwarded.hiddenNames().toArray(String[]::new));
        for (ForwardedMethod method : forwarded.methods()) {
            facade.addMethod(MethodWriter.ofFacade(pool, forwarded, method));
        }
        if (forwarded.declaresClose()) {
            facade.addMethod(MethodSpec.methodBuilder("close")
                    .addAnnotation(Override.class)
                    .addModifiers(Modifier.PUBLIC)
                    .addComment("The facade holds nothing between calls, and the pool closes its items.")
                    .build());
        }
        MethodSpec.Builder accessor = MethodSpec.methodBuilder("facade")
                .addJavadoc("""
                        Returns a thread-safe view that leases an item$L for each call.

                        <p>A call blocks until it has an item, even one that returns a stage.
                        To wait without blocking, use {@link #callAsync}.
                        """, pool.key() == null ? "" : " of this key")
                .addJavadoc(SuspendCallWriter.suspends(forwarded) ? "A suspend function suspends instead.\n" : "")
                .addModifiers(Modifier.PUBLIC)
                .returns(forwarded.type());
        KeyType key = pool.key();
        if (key == null) {
            poolType.addField(FieldSpec.builder(forwarded.type(), "facade", Modifier.PRIVATE, Modifier.FINAL)
                    .initializer("new $T()", name)
                    .build());
            accessor.addStatement("return facade");
        } else {
            facade.addField(key.nameInFacade(), "key", Modifier.PRIVATE, Modifier.FINAL)
                    .addMethod(MethodSpec.constructorBuilder()
                            .addParameter(key.nameInFacade(), "key")
                            .addStatement("$L = key", KEY)
                            .build());
            accessor.addParameter(key.name(), "key")
                    .addStatement("return new $T($T.requireNonNull(key, $S))", name, Objects.class, "key");
        }
        poolType.addType(facade.build()).addMethod(accessor.build());
    }
}
