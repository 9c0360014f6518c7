package dev.pooled.processor.write;

import com.palantir.javapoet.ArrayTypeName;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import dev.pooled.processor.model.ClosedFailure;
import dev.pooled.processor.model.ForwardedMethod;
import dev.pooled.processor.model.ForwardedMethod.Delivery;
import dev.pooled.processor.model.ForwardedMethod.Effect;
import dev.pooled.processor.model.ForwardedType;
import dev.pooled.processor.model.Kotlin;
import dev.pooled.processor.model.PoolModel;
import dev.pooled.processor.model.StreamType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Writes one method of a client, a guarded object, a stream or a facade. The call is in no lambda, so that checked exceptions pass
 * through by precise rethrow and escape analysis can remove the lease.
 */
final class MethodWriter {
    private static final Map<String, Boolean> CLOSED_ANSWERS =
            Map.of("isClosed", true, "isOpen", false, "isValid", false);

    private enum Place {
        CLIENT,
        GUARDED,
        STREAM,
        FACADE
    }

    /** A local variable's type and value. */
    private record Source(TypeName type, CodeBlock value) {}

    private final PoolModel pool;
    private final ForwardedType owner;
    private final ForwardedMethod method;
    private final MethodSpec signature;
    private final Place place;
    private final NameAllocator names = new NameAllocator();
    private final CodeBlock.Builder body = CodeBlock.builder();
    private final List<String> arguments;
    private final String item;
    /** The variable for the item if that is an interceptor. {@link #item} is then its target. */
    private final @Nullable String interceptor;
    /** The client or the facade. */
    private final CodeBlock self;

    private final CodeBlock lease;

    private MethodWriter(PoolModel pool, ForwardedType owner, ForwardedMethod method, Place place) {
        this.pool = pool;
        this.owner = owner;
        this.method = method;
        this.signature = method.signature();
        this.place = place;
        this.arguments = new ArrayList<>(Invocation.parameterNames(method));
        arguments.forEach(name -> names.newName(name, new Object()));
        this.item = local(isWrapper() ? "target" : "item");
        this.interceptor = pool.intercepted() == null || place == Place.FACADE ? null : local("interceptor");
        this.self = isWrapper() ? CodeBlock.of("$T.this", pool.clientClass()) : CodeBlock.of("this");
        this.lease = place == Place.FACADE ? CodeBlock.of("$L", local("lease")) : CodeBlock.of("$L.lease", self);
    }

    static MethodSpec ofClient(PoolModel pool, ForwardedMethod method) {
        return new MethodWriter(pool, pool.client(), method, Place.CLIENT).write();
    }

    static MethodSpec ofGuarded(PoolModel pool, ForwardedType guard, ForwardedMethod method) {
        return new MethodWriter(pool, guard, method, Place.GUARDED).write();
    }

    static MethodSpec ofStream(PoolModel pool, ForwardedType stream, ForwardedMethod method) {
        return new MethodWriter(pool, stream, method, Place.STREAM).write();
    }

    static MethodSpec ofFacade(PoolModel pool, ForwardedType facade, ForwardedMethod method) {
        return new MethodWriter(pool, facade, method, Place.FACADE).write();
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

    private MethodSpec write() {
        if (method.effect() == Effect.RELEASES) {
            release();
        } else if (place != Place.FACADE) {
            callOnHeldLease();
        } else if (suspends()) {
            String caller = arguments.set(arguments.size() - 1, local("resumed"));
            body.add(
                            "return $T.whenLeased($T.this.leaseForClientAsync($L$L -> $L), $L, ($L, $L) -> {\n",
                            SuspendCallWriter.name(pool),
                            pool.poolClass(),
                            pool.key() == null ? "" : FacadeWriter.KEY + ", ",
                            lease,
                            lease,
                            caller,
                            lease,
                            lastArgument())
                    .indent();
            call();
            body.unindent().add("});\n");
        } else {
            body.addStatement(
                    "var $L = $T.this.leaseForClient($L)",
                    lease,
                    pool.poolClass(),
                    pool.key() == null ? "" : FacadeWriter.KEY);
            call();
        }
        return Declarations.method(pool, owner, method).addCode(body.build()).build();
    }

    private void release() {
        boolean stage = method.result().delivery() == Delivery.STANDARD_STAGE;
        if (place == Place.FACADE) {
            body.add("// The facade holds nothing between calls, and the pool closes its items.\n");
        } else if (!stage) {
            body.addStatement("$L.close()", lease);
        }
        if (stage) {
            body.addStatement(
                    "return $L",
                    place == Place.FACADE
                            ? CodeBlock.of("$T.completedFuture(null)", CompletableFuture.class)
                            : CodeBlock.of("$L.closeAsync()", lease));
        } else if (suspends()) {
            body.addStatement("return $T.INSTANCE", Kotlin.UNIT);
        } else if (!returnsVoid()) {
            body.addStatement("return null");
        }
    }

    private void callOnHeldLease() {
        Boolean answer = answerWhenClosed(signature);
        if (method.effect() == Effect.ABORTS) {
            body.beginControlFlow("if (!$L.beginAbort())", lease)
                    .addStatement("return")
                    .endControlFlow();
        } else if (method.effect() == Effect.CLOSES_GUARDED && place == Place.STREAM) {
            body.beginControlFlow("if ($L.needsNoClose())", guarded())
                    .addStatement("return")
                    .endControlFlow();
        } else if (answer != null || method.effect() == Effect.CLOSES_GUARDED) {
            body.beginControlFlow("if ($L.isClosed())", lease)
                    .addStatement(answer == null ? "return" : "return " + answer)
                    .endControlFlow();
        }
        call();
    }

    /** Gets the object to call. It comes before the call's own try, because a closed client is not the item's failure. */
    private void acquire() {
        List<CodeBlock> unwrapping = new ArrayList<>();
        for (ParameterSpec parameter : place == Place.FACADE ? List.<ParameterSpec>of() : signature.parameters()) {
            TypeName type = parameter.type();
            if (StreamWriter.find(pool, type) != null) {
                unwrapping.add(CodeBlock.of("$1N = $2L.unwrapStream($1N)", parameter, lease));
            }
            if (GuardWriter.mayBeGuarded(pool, type instanceof ArrayTypeName array ? array.componentType() : type)) {
                unwrapping.add(CodeBlock.of(
                        "$1N = $2L.$3L($1N)",
                        parameter,
                        lease,
                        type instanceof ArrayTypeName ? "unwrapAll" : "unwrap"));
            }
        }
        Map<String, Source> sources = new LinkedHashMap<>();
        if (interceptor != null && (place == Place.CLIENT || isNoticed())) {
            sources.put(interceptor, new Source(pool.itemType(), CodeBlock.of("$L.item()", lease)));
        }
        if (isWrapper()) {
            String getter = sources.isEmpty() ? "target" : "targetAfterItem";
            sources.put(item, new Source(owner.type(), CodeBlock.of("$L.$L($L)", lease, getter, guarded())));
        } else if (interceptor == null) {
            sources.put(item, new Source(owner.type(), CodeBlock.of("$L.item()", lease)));
        } else if (!isIntercepted()) {
            sources.put(item, new Source(owner.type(), CodeBlock.of("$L.target()", interceptor)));
        }
        ClassName closedFailure = place == Place.FACADE ? null : closedFailure();
        if (closedFailure == null) {
            unwrapping.forEach(body::addStatement);
            sources.forEach((name, source) -> body.addStatement("$T $L = $L", source.type(), name, source.value()));
            return;
        }
        String closed = local("closed");
        sources.forEach((name, source) -> body.addStatement("$T $L", source.type(), name));
        body.beginControlFlow("try");
        unwrapping.forEach(body::addStatement);
        sources.forEach((name, source) -> body.addStatement("$L = $L", name, source.value()));
        body.nextControlFlow("catch ($T $L)", IllegalStateException.class, closed)
                .addStatement("throw new $T($L.getMessage())", closedFailure, closed)
                .endControlFlow();
    }

    private @Nullable ClassName closedFailure() {
        return pool.closedFailures().stream()
                .filter(failure -> failure.fits(signature))
                .map(ClosedFailure::type)
                .findFirst()
                .orElse(null);
    }

    private boolean isIntercepted() {
        Set<String> intercepted = pool.intercepted();
        return place == Place.CLIENT && intercepted != null && intercepted.contains(method.key());
    }

    /** Says whether an interceptor is told of this call, which it does not answer itself. */
    private boolean isNoticed() {
        return !isIntercepted() && method.effect() != Effect.CLOSES_GUARDED && answerWhenClosed(signature) == null;
    }

    private void tellInterceptor(String interceptor) {
        String token = method.result().classToken();
        if (signature.name().equals("unwrap") && token != null) {
            body.beginControlFlow("if ($1L != null && $1L.isInstance(this))", token)
                    .addStatement("return $L.cast(this)", token)
                    .endControlFlow()
                    .addStatement("$L.beforeUnwrap()", interceptor);
        } else {
            body.addStatement("$L.beforeCall()", interceptor);
        }
    }

    private void call() {
        String failure = local("failure");
        acquire();
        if (interceptor != null && isNoticed()) {
            tellInterceptor(interceptor);
        }
        if (suspends()) {
            String caller = arguments.set(arguments.size() - 1, local("call"));
            body.addStatement(
                    "var $L = new $T<>($L.beginCall(), $L, $L)",
                    lastArgument(),
                    SuspendCallWriter.name(pool),
                    lease,
                    caller,
                    shieldFunction());
        }
        body.beginControlFlow("try");
        if (method.effect() == Effect.RETIRES
                || method.effect() == Effect.RETIRES_AND_RELEASES
                || (method.effect() == Effect.ABORTS && place == Place.FACADE)) {
            body.addStatement("$L.retire()", lease);
        } else if (method.effect() == Effect.CLOSES_GUARDED && place == Place.STREAM) {
            body.addStatement("$L.beforeClose()", guarded());
        }
        deliver(
                interceptor != null && isIntercepted()
                        ? Invocation.plain(method, interceptor, arguments)
                        : Invocation.of(method, item, arguments));
        if (method.effect() == Effect.CLOSES_GUARDED) {
            body.addStatement("$L.closed($L)", lease, guarded());
        } else if (method.effect() == Effect.ABORTS && place == Place.CLIENT) {
            body.addStatement("$L.endAbort()", lease);
        }
        body.nextControlFlow("catch ($T $L)", Throwable.class, failure)
                .addStatement("$L.failed($L)", suspends() ? lastArgument() : lease, failure)
                .addStatement("throw $L", failure);
        if (place == Place.FACADE || method.effect() == Effect.RETIRES_AND_RELEASES) {
            body.nextControlFlow("finally").addStatement("$L.close()", lease);
        }
        body.endControlFlow();
    }

    private void deliver(CodeBlock invocation) {
        Delivery delivery = method.result().delivery();
        if (returnsVoid()) {
            body.addStatement("$L", invocation);
        } else if (delivery == Delivery.CONTINUATION) {
            body.addStatement("return $L.returned($L)", lastArgument(), invocation);
        } else if (delivery == Delivery.STANDARD_STAGE && place == Place.FACADE) {
            body.addStatement("return $L.relayToTheEnd($L)", lease, invocation);
        } else if (delivery == Delivery.STANDARD_STAGE) {
            body.addStatement("return $L.relay($L, $L)", lease, invocation, shieldFunction());
        } else if (delivery == Delivery.RETURNED && !mayBeGuarded() && !mayBeItem() && stream() == null) {
            body.addStatement("return $L", invocation);
        } else {
            String result = local("result");
            body.addStatement("$T $L = $L", signature.returnType().withoutAnnotations(), result, invocation);
            CodeBlock returned = shielded(result);
            if (delivery == Delivery.POSSIBLE_STAGE) {
                CodeBlock relay = RelayWriter.instantiate(pool, method.result().valueClass(), result);
                returned = relay == null
                        ? CodeBlock.of("$L.follow($L)", lease, returned)
                        : CodeBlock.of("$L.relayAs($L, $L)", lease, result, relay);
            }
            if (place == Place.FACADE && signature.returnType() instanceof TypeVariableName) {
                // The compiler cannot tell that such a result is the item, which would outlive its lease.
                returned = CodeBlock.of("$L.unlessItem($L, $L)", lease, returned, item);
            }
            body.addStatement("return $L", returned);
        }
    }

    private CodeBlock shieldFunction() {
        String value = local("value");
        return CodeBlock.of("$L -> $L", value, shielded(value));
    }

    /** Returns the value, or what takes its place if it is the item, a guarded object or a stream. */
    private CodeBlock shielded(String value) {
        StreamType stream = stream();
        boolean itemsOwn = place == Place.CLIENT && StreamWriter.returnsTheItemsOwn(method);
        // A channel's interface that guard names has a wrapper like any other, which release would close.
        boolean guardedByName = stream != null && stream.named() && stream.form() == StreamType.Form.INTERFACE;
        if (stream == null || (guardedByName && !itemsOwn && place != Place.STREAM)) {
            return shieldedObject(value);
        }
        CodeBlock.Builder choice = CodeBlock.builder().add("$L == null ? null$W: ", value);
        if (mayBeItem()) {
            choice.add("$L.isItem($L) ? $L$W: ", lease, value, standIn(value, value, self));
        }
        if (place == Place.STREAM && owner.implementedNames().contains(stream.name())) {
            choice.add("$L == $L ? $L$W: ", value, item, standIn(value, item, CodeBlock.of("this")));
        }
        CodeBlock closing = place == Place.STREAM
                ? CodeBlock.of("$L.closing()", guarded())
                : StreamWriter.closing(stream, itemsOwn);
        boolean typed = method.result().delivery() == Delivery.RETURNED;
        return choice.add(StreamWriter.wrap(pool, stream, value, typed, closing))
                .build();
    }

    private CodeBlock standIn(String value, String original, CodeBlock standIn) {
        return CodeBlock.of("$L.standIn($L, $L, $L)", lease, value, original, standIn);
    }

    private CodeBlock shieldedObject(String value) {
        String token = method.result().classToken();
        if (place != Place.FACADE && GuardWriter.isNeeded(pool) && (mayBeGuarded() || mayBeItem())) {
            CodeBlock type = token == null
                    ? CodeBlock.of("$T.class", method.result().valueClass())
                    : CodeBlock.of("$1L != null ? $1L : $2T.class", token, Object.class);
            return CodeBlock.of("$L.$L", self, GuardWriter.guardCall(pool, method, value, type));
        }
        if (!mayBeItem() || place == Place.STREAM) {
            return CodeBlock.of("$L", value);
        }
        CodeBlock swap = standIn(value, item, CodeBlock.of("this"));
        // A caller who asks for the item's concrete class must get it.
        return token == null
                ? swap
                : CodeBlock.of("$1L != null && $1L.isInstance(this) ? $2L : $3L", token, swap, value);
    }

    /** Says whether the value may be the item in a place where the client or the facade can stand for it. */
    private boolean mayBeItem() {
        ClassName value = method.result().valueClass();
        if (value == null) {
            return method.result().classToken() != null;
        }
        ForwardedType standIn = place == Place.FACADE ? owner : pool.client();
        return value.equals(ClassName.OBJECT) || standIn.implementedNames().contains(value.canonicalName());
    }

    private boolean mayBeGuarded() {
        ClassName value = method.result().valueClass();
        return place != Place.FACADE && value != null && GuardWriter.mayBeGuarded(pool, value);
    }

    private @Nullable StreamType stream() {
        return place == Place.FACADE
                ? null
                : StreamWriter.find(pool, method.result().valueClass());
    }

    private boolean isWrapper() {
        return place == Place.GUARDED || place == Place.STREAM;
    }

    /** Returns what ties a wrapper to the lease. */
    private CodeBlock guarded() {
        return place == Place.STREAM ? StreamWriter.STREAM : CodeBlock.of("this");
    }

    private boolean suspends() {
        return method.result().delivery() == Delivery.CONTINUATION;
    }

    private boolean returnsVoid() {
        return signature.returnType().equals(TypeName.VOID);
    }

    private String lastArgument() {
        return arguments.get(arguments.size() - 1);
    }

    private String local(String name) {
        return names.newName(name, new Object());
    }
}
