package dev.pooled.processor.write;

import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.pooled.processor.model.Api;
import dev.pooled.processor.model.ForwardedMethod;
import dev.pooled.processor.model.ForwardedType;
import dev.pooled.processor.model.PoolModel;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** Writes the client: one lease with the item's methods. */
final class ClientWriter {
    private static final Map<String, Boolean> CLOSED_ANSWERS =
            Map.of("isClosed", true, "isOpen", false, "isValid", false);

    private ClientWriter() {}

    static TypeSpec.Builder write(PoolModel pool) {
        ForwardedType forwarded = pool.client();
        TypeName lease = ParameterizedTypeName.get(Api.CLIENT_LEASE, forwarded.type());
        TypeSpec.Builder client = Declarations.topLevelClass(pool, pool.clientClass(), forwarded.warnings())
                .addModifiers(Modifier.FINAL)
                .addAnnotations(forwarded.nullMarking())
                .alwaysQualify(forwarded.hiddenNames().toArray(String[]::new))
                .addJavadoc("""
                        One leased {@code $L}, from {@link $T#client()}.

                        <p>All calls reach the same item. If one throws, the item is retired at release.
                        {@link #close()} releases it, and later calls throw {@code IllegalStateException}.
                        """, pool.itemName(), pool.poolClass())
                .addField(lease, "lease", Modifier.PRIVATE, Modifier.FINAL)
                .addMethod(MethodSpec.constructorBuilder()
                        .addParameter(lease, "lease")
                        .addStatement("this.lease = lease")
                        .build());
        forwarded
                .omitted()
                .forEach((method, reason) -> client.addJavadoc(
                        "\n<p>It lacks {@code $L}, because $L.\n",
                        // A class file may give a method any name, even one that would end this comment.
                        method.replaceAll("[^\\p{javaJavaIdentifierPart}().,\\[\\] ]", "-"),
                        reason));
        if (forwarded.implemented()) {
            client.addSuperinterface(forwarded.type());
        }
        if (!forwarded.implemented() || !forwarded.supertypes().contains(AutoCloseable.class.getName())) {
            client.addSuperinterface(AutoCloseable.class);
        }
        Set<String> suppressed = new HashSet<>(pool.warnings());
        suppressed.addAll(forwarded.warnings());
        for (ForwardedMethod method : forwarded.methods()) {
            MethodWriter writer = new MethodWriter(method, forwarded, suppressed);
            Boolean answer = answerWhenClosed(method.signature());
            client.addMethod((answer == null ? writer : writer.answeringWhenClosed(answer)).onHeldItem());
        }
        if (forwarded.mayOverrideToString()) {
            client.addMethod(MethodSpec.methodBuilder("toString")
                    .addJavadoc("Describes the item while this client holds it.\n")
                    .addAnnotation(Override.class)
                    .addModifiers(Modifier.PUBLIC)
                    .returns(String.class)
                    .addStatement(
                            "return this.lease.describeItem($S)",
                            pool.clientClass().simpleName())
                    .build());
        }
        return client.addMethod(MethodSpec.methodBuilder("close")
                .addJavadoc("""
                        Releases the item to its pool, once any stage that it returned has ended.
                        The item itself stays open.
                        """)
                .addAnnotation(Override.class)
                .addModifiers(Modifier.PUBLIC)
                .addStatement("this.lease.close()")
                .build());
    }

    /** Returns the answer of a closed client if the method asks about the item's own state, and else null. */
    private static @Nullable Boolean answerWhenClosed(MethodSpec method) {
        Boolean answer = CLOSED_ANSWERS.get(method.name());
        if (answer == null || !method.returnType().withoutAnnotations().box().equals(TypeName.BOOLEAN.box())) {
            return null;
        }
        List<TypeName> parameters = method.parameters().stream()
                .map(parameter -> parameter.type().withoutAnnotations())
                .toList();
        // isValid(int) is JDBC's check with a timeout. Any other parameter is the subject of the question.
        boolean withTimeout = method.name().equals("isValid") && parameters.equals(List.of(TypeName.INT));
        return (parameters.isEmpty() || withTimeout) ? answer : null;
    }
}
