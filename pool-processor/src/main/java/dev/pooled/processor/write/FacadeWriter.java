package dev.pooled.processor.write;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.TypeSpec;
import dev.pooled.processor.model.ForwardedMethod;
import dev.pooled.processor.model.ForwardedType;
import dev.pooled.processor.model.PoolModel;
import javax.lang.model.element.Modifier;

/** Adds {@code facade()} to a pool, and the inner class behind it. */
final class FacadeWriter {
    private FacadeWriter() {}

    static void addTo(TypeSpec.Builder poolType, PoolModel pool, ForwardedType forwarded) {
        ClassName name = pool.poolClass().nestedClass("LeasingFacade");
        TypeSpec.Builder facade = TypeSpec.classBuilder(name)
                .addModifiers(Modifier.PRIVATE, Modifier.FINAL)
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
        poolType.addType(facade.build())
                .addField(FieldSpec.builder(forwarded.type(), "facade", Modifier.PRIVATE, Modifier.FINAL)
                        .initializer("new $T()", name)
                        .build())
                .addMethod(MethodSpec.methodBuilder("facade")
                        .addJavadoc("""
                        Returns a thread-safe view that leases an item for each call.

                        <p>A call blocks until it has an item, even one that returns a stage.
                        To wait without blocking, use {@link #callAsync}.
                        """)
                        .addJavadoc(
                                SuspendCallWriter.suspends(forwarded) ? "A suspend function suspends instead.\n" : "")
                        .addModifiers(Modifier.PUBLIC)
                        .returns(forwarded.type())
                        .addStatement("return facade")
                        .build());
    }
}
