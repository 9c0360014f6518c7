package dev.pooled.processor.write;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import com.palantir.javapoet.TypeVariableName;
import com.palantir.javapoet.WildcardTypeName;
import dev.pooled.processor.model.Api;
import dev.pooled.processor.model.ForwardedMethod.Delivery;
import dev.pooled.processor.model.ForwardedType;
import dev.pooled.processor.model.Kotlin;
import dev.pooled.processor.model.PoolModel;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.UnaryOperator;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/**
 * Writes the continuation that holds an item while one of its Kotlin suspend functions runs. It is generated, because the
 * runtime must not depend on Kotlin.
 */
final class SuspendCallWriter {
    /** A suspend function's result may be null, and generated code can rely on no annotation to say so. */
    static final String NULL_CHECKER = "NullAway";

    private static final TypeVariableName VALUE = TypeVariableName.get("T");
    private static final TypeVariableName ITEM = TypeVariableName.get("I");
    private static final TypeName CONTINUATION = ParameterizedTypeName.get(Kotlin.CONTINUATION, VALUE);
    private static final TypeName LEASE = ParameterizedTypeName.get(Api.CLIENT_LEASE, ITEM);
    private static final TypeName SHIELD = ParameterizedTypeName.get(UnaryOperator.class, Object.class);

    private SuspendCallWriter() {}

    static ClassName name(PoolModel pool) {
        return pool.clientClass().nestedClass("SuspendCall");
    }

    static boolean suspends(@Nullable ForwardedType forwarded) {
        return forwarded != null
                && forwarded.methods().stream()
                        .anyMatch(method -> method.result().delivery() == Delivery.CONTINUATION);
    }

    static boolean isNeeded(PoolModel pool) {
        return suspends(pool.client()) || pool.guards().stream().anyMatch(SuspendCallWriter::suspends);
    }

    static TypeSpec write(PoolModel pool) {
        TypeSpec.Builder type = TypeSpec.classBuilder(name(pool))
                .addJavadoc("Holds the item until a suspend function has its result.\n")
                .addAnnotations(Declarations.suppressing(Set.of(NULL_CHECKER)))
                .addModifiers(Modifier.STATIC, Modifier.FINAL)
                .addTypeVariable(VALUE)
                .addSuperinterface(CONTINUATION)
                .addField(Api.RUNNING_CALL, "call", Modifier.PRIVATE, Modifier.FINAL)
                .addField(CONTINUATION, "caller", Modifier.PRIVATE, Modifier.FINAL)
                .addField(SHIELD, "shield", Modifier.PRIVATE, Modifier.FINAL)
                .addMethod(MethodSpec.constructorBuilder()
                        .addParameter(Api.RUNNING_CALL, "call")
                        .addParameter(CONTINUATION, "caller")
                        .addParameter(SHIELD, "shield")
                        .addStatement("this.call = call")
                        .addStatement("this.caller = caller")
                        .addStatement("this.shield = shield")
                        .build())
                .addMethod(MethodSpec.methodBuilder("getContext")
                        .addAnnotation(Override.class)
                        .addModifiers(Modifier.PUBLIC)
                        .returns(Kotlin.CONTEXT)
                        .addStatement("return caller.getContext()")
                        .build())
                .addMethod(MethodSpec.methodBuilder("resumeWith")
                        .addAnnotation(Override.class)
                        .addModifiers(Modifier.PUBLIC)
                        .addParameter(Object.class, "result")
                        .addCode("""
        $T failure = null;
        try {
            $T.throwOnFailure(result);
        } catch ($T thrown) {
            failure = thrown;
        }
        $T outcome = failure == null ? shield.apply(result) : result;
        // This may be any thread, so the caller goes back through its dispatcher.
        call.end(failure, () -> $T.intercepted(caller).resumeWith(outcome));
        """, Throwable.class, Kotlin.RESULTS, Throwable.class, Object.class, Kotlin.INTRINSICS)
                        .build())
                .addMethod(MethodSpec.methodBuilder("returned")
                        .returns(Object.class)
                        .addParameter(Object.class, "result")
                        .addCode("""
        if (result == $T.getCOROUTINE_SUSPENDED()) {
            return result;
        }
        $T outcome = shield.apply(result);
        call.end(null, () -> {});
        return outcome;
        """, Kotlin.INTRINSICS, Object.class)
                        .build())
                .addMethod(MethodSpec.methodBuilder("failed")
                        .addParameter(Throwable.class, "failure")
                        .addStatement("call.end(failure, () -> {})")
                        .build());
        if (suspends(pool.facade())) {
            addLeasing(type, pool);
        }
        return type.build();
    }

    /** A facade must not block for an item: its holders may need this very thread to finish. */
    private static void addLeasing(TypeSpec.Builder type, PoolModel pool) {
        ClassName body = name(pool).nestedClass("Body");
        TypeVariableName thrown = TypeVariableName.get("X", Throwable.class);
        type.addType(TypeSpec.interfaceBuilder(body)
                        .addTypeVariable(ITEM)
                        .addTypeVariable(VALUE)
                        .addMethod(MethodSpec.methodBuilder("call")
                                .addModifiers(Modifier.PUBLIC, Modifier.ABSTRACT)
                                .returns(Object.class)
                                .addParameter(LEASE, "lease")
                                .addParameter(CONTINUATION, "resumed")
                                .addException(Throwable.class)
                                .build())
                        .build())
                .addMethod(leasingMethod("whenLeased", CONTINUATION, body)
                        .addJavadoc("Runs the body once it has an item, and suspends until then.\n")
                        .addCode(whenLeased(pool))
                        .build())
                .addMethod(leasingMethod(
                                "run",
                                ParameterizedTypeName.get(Kotlin.CONTINUATION, WildcardTypeName.supertypeOf(VALUE)),
                                body)
                        .addAnnotations(Declarations.suppressing(Set.of("unchecked")))
                        .addModifiers(Modifier.PRIVATE)
                        .addCode(
                                """
        try {
            return body.call(leasing.join(), ($5T) caller);
        } catch ($1T failure) {
            boolean wrapped = leasing.isCompletedExceptionally() && failure instanceof $2T;
            throw $3T.<$4T>rethrow(wrapped ? failure.getCause() : failure);
        }
        """,
                                Throwable.class,
                                CompletionException.class,
                                name(pool),
                                RuntimeException.class,
                                CONTINUATION)
                        .build())
                .addMethod(MethodSpec.methodBuilder("rethrow")
                        .addAnnotations(Declarations.suppressing(Set.of("unchecked", "TypeParameterUnusedInFormals")))
                        .addModifiers(Modifier.PRIVATE, Modifier.STATIC)
                        .addTypeVariable(thrown)
                        .returns(thrown)
                        .addParameter(Throwable.class, "failure")
                        .addException(thrown)
                        .addStatement("throw ($T) failure", thrown)
                        .build());
    }

    private static MethodSpec.Builder leasingMethod(String name, TypeName caller, ClassName body) {
        return MethodSpec.methodBuilder(name)
                .addModifiers(Modifier.STATIC)
                .addTypeVariable(ITEM)
                .addTypeVariable(VALUE)
                .returns(Object.class)
                .addParameter(ParameterizedTypeName.get(ClassName.get(CompletableFuture.class), LEASE), "leasing")
                .addParameter(caller, "caller")
                .addParameter(ParameterizedTypeName.get(body, ITEM, VALUE), "body");
    }

    private static CodeBlock whenLeased(PoolModel pool) {
        CodeBlock.Builder code = CodeBlock.builder()
                .beginControlFlow("if (leasing.isDone())")
                .addStatement("return run(leasing, caller, body)")
                .endControlFlow();
        if (pool.cancellableCoroutines()) {
            code.add("""
        // A child job ends as soon as the caller is cancelled.
        var waiting = $1T.Job(caller.getContext().get($2T.Key));
        waiting.invokeOnCompletion(cause -> {
            leasing.cancel(false);
            return $3T.INSTANCE;
        });
        var unused = leasing.whenComplete((lease, failure) -> $4T.<T>startCoroutine(resumed -> {
            waiting.complete();
            if (waiting.isCancelled()) {
                if (lease != null) {
                    lease.close();
                }
                $1T.ensureActive(waiting);
            }
            return run(leasing, resumed, body);
        }, caller));
        """, Kotlin.JOBS, Kotlin.JOB, Kotlin.UNIT, Kotlin.CONTINUATIONS);
        } else {
            code.add("""
        var unused = leasing.whenComplete((lease, failure) ->
                $T.<T>startCoroutine(resumed -> run(leasing, resumed, body), caller));
        """, Kotlin.CONTINUATIONS);
        }
        return code.addStatement("return $T.getCOROUTINE_SUSPENDED()", Kotlin.INTRINSICS)
                .build();
    }
}
