package dev.pooled.processor.write;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.pooled.processor.model.Api;
import dev.pooled.processor.model.ForwardedMethod;
import dev.pooled.processor.model.ForwardedType;
import dev.pooled.processor.model.PoolModel;
import dev.pooled.processor.model.RelayedStage;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** Writes the future that a caller gets in place of a library's own stage. It has that stage's interface. */
final class RelayWriter {
    private RelayWriter() {}

    /** Returns the expression that makes a relay for a stage of this class, or null if the class has none. */
    static @Nullable CodeBlock instantiate(PoolModel pool, @Nullable ClassName stageClass, String stage) {
        return pool.stages().stream()
                .map(RelayedStage::forwarded)
                .filter(forwarded -> stageClass != null
                        && forwarded.rawType().canonicalName().equals(stageClass.canonicalName()))
                .map(forwarded -> Declarations.instantiate(nameOf(pool, forwarded), forwarded, stage))
                .findFirst()
                .orElse(null);
    }

    static TypeSpec write(PoolModel pool, RelayedStage stage) {
        ForwardedType forwarded = stage.forwarded();
        TypeSpec.Builder relay = Declarations.nestedClass(nameOf(pool, forwarded), forwarded)
                .addModifiers(Modifier.STATIC)
                .superclass(ParameterizedTypeName.get(Api.STAGE_RELAY, stage.valueType()))
                .addField(forwarded.type(), "stage", Modifier.PRIVATE, Modifier.FINAL)
                .addMethod(MethodSpec.constructorBuilder()
                        .addParameter(forwarded.type(), "stage")
                        .addStatement("super(stage)")
                        .addStatement("this.stage = stage")
                        .build());
        for (ForwardedMethod method : forwarded.methods()) {
            CodeBlock call = Invocation.of(method, "this.stage", Invocation.parameterNames(method));
            ClassName result = method.result().valueClass();
            boolean mayBeStage = method.result().delivery() == ForwardedMethod.Delivery.STANDARD_STAGE
                    || (result != null && forwarded.implementedNames().contains(result.canonicalName()));
            String statement = method.signature().returnType().equals(TypeName.VOID)
                    ? "$L"
                    : mayBeStage ? "return relayIfStage($L)" : "return $L";
            relay.addMethod(Declarations.method(pool, forwarded, method)
                    .addStatement(statement, call)
                    .build());
        }
        return relay.build();
    }

    private static ClassName nameOf(PoolModel pool, ForwardedType forwarded) {
        return Declarations.wrapperName(
                pool,
                "Relayed",
                forwarded,
                pool.stages().stream().map(RelayedStage::forwarded).toList());
    }
}
