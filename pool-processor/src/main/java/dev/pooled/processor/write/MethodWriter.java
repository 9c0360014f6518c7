package dev.pooled.processor.write;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.NameAllocator;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import dev.pooled.processor.model.ForwardedMethod;
import dev.pooled.processor.model.ForwardedMethod.ErasedCall;
import dev.pooled.processor.model.ForwardedMethod.Result;
import dev.pooled.processor.model.ForwardedType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Writes one method of a client or a facade. The body has no lambda, so that checked exceptions pass through by
 * precise rethrow and escape analysis can remove the lease.
 */
final class MethodWriter {
    private final ForwardedMethod method;
    private final MethodSpec signature;
    private final ForwardedType forwarded;
    private final NameAllocator names = new NameAllocator();
    private final MethodSpec.Builder builder;

    /** {@code suppressed} holds the warnings that the class suppresses already. */
    MethodWriter(ForwardedMethod method, ForwardedType forwarded, Set<String> suppressed) {
        this.method = method;
        this.signature = method.signature();
        this.forwarded = forwarded;
        signature.parameters().forEach(parameter -> local(parameter.name()));
        Set<String> warnings = new HashSet<>(method.warnings());
        warnings.removeAll(suppressed);
        this.builder = signature.toBuilder().addAnnotations(Declarations.suppressing(warnings));
        if (forwarded.implemented()) {
            builder.addAnnotation(Override.class);
        } else {
            builder.addJavadoc("Calls {@code $L()} on the leased item.\n", signature.name());
        }
    }

    /** Answers {@code answer} instead of throwing once the client is closed. */
    MethodWriter answeringWhenClosed(boolean answer) {
        builder.beginControlFlow("if (this.lease.isClosed())")
                .addStatement("return $L", answer)
                .endControlFlow();
        return this;
    }

    /** Calls the item that the client holds. */
    MethodSpec onHeldItem() {
        return call("this.lease", false).endControlFlow().build();
    }

    /** Leases an item for this one call. */
    MethodSpec onOwnLease(ClassName pool) {
        String lease = local("lease");
        builder.addStatement("var $L = $T.this.leaseForClient()", lease, pool);
        return call(lease, true)
                .nextControlFlow("finally")
                .addStatement("$L.close()", lease)
                .endControlFlow()
                .build();
    }

    private MethodSpec.Builder call(String lease, boolean ownLease) {
        String item = local("item");
        String failure = local("failure");
        // Outside the try, because calling a closed client is not the item's failure.
        builder.addStatement("$T $L = $L.item()", forwarded.type(), item, lease).beginControlFlow("try");
        if (method.endsItem()) {
            builder.addStatement("$L.retire()", lease);
        }
        CodeBlock invocation = invocation(item);
        if (signature.returnType().equals(TypeName.VOID)) {
            builder.addStatement("$L", invocation);
        } else if (method.result() == Result.STANDARD_STAGE && ownLease) {
            builder.addStatement("return $L.relay($L)", lease, invocation);
        } else if (method.result() == Result.VALUE && !mayReturnItem()) {
            builder.addStatement("return $L", invocation);
        } else {
            String result = local("result");
            builder.addStatement("$T $L = $L", signature.returnType().withoutAnnotations(), result, invocation);
            if (method.result() != Result.VALUE) {
                builder.addStatement("$L.holdUntil($L)", lease, result);
            }
            CodeBlock returned = shielded(result, item, lease);
            if (ownLease && signature.returnType() instanceof TypeVariableName) {
                // The compiler cannot tell that such a result is the item, which would outlive its lease.
                returned = CodeBlock.of("$L.unlessItem($L, $L)", lease, returned, item);
            }
            builder.addStatement("return $L", returned);
        }
        return builder.nextControlFlow("catch ($T $L)", Throwable.class, failure)
                .addStatement("$L.failed($L)", lease, failure)
                .addStatement("throw $L", failure);
    }

    private CodeBlock invocation(String item) {
        ErasedCall erased = method.erasedCall();
        List<CodeBlock> arguments = new ArrayList<>();
        for (ParameterSpec parameter : signature.parameters()) {
            arguments.add(
                    erased == null
                            ? CodeBlock.of("$N", parameter)
                            : CodeBlock.of("($T) $N", erased.parameters().get(arguments.size()), parameter));
        }
        CodeBlock passed = CodeBlock.join(arguments, ",$W");
        if (erased != null) {
            CodeBlock call = CodeBlock.of("(($T) $L).$N($L)", erased.receiver(), item, signature, passed);
            return signature.returnType().equals(TypeName.VOID)
                    ? call
                    : CodeBlock.of("($T) $L", signature.returnType(), call);
        }
        // Inference may not find the method's own variables again through wildcards and bounds.
        String variables = String.join(
                ", ",
                signature.typeVariables().stream().map(TypeVariableName::name).toList());
        return CodeBlock.of("$L.$L$N($L)", item, variables.isEmpty() ? "" : "<" + variables + ">", signature, passed);
    }

    /** Says whether the result may be the item in a place where the generated object can stand for it. */
    private boolean mayReturnItem() {
        if (signature.returnType() instanceof TypeVariableName) {
            return method.classToken() != null;
        }
        String result = method.resultClass();
        return signature.returnType().withoutAnnotations().equals(ClassName.OBJECT)
                || (forwarded.supertypes().contains(result)
                        && (forwarded.implemented() || result.equals("java.lang.AutoCloseable")));
    }

    private CodeBlock shielded(String result, String item, String lease) {
        if (!mayReturnItem()) {
            return CodeBlock.of("$L", result);
        }
        CodeBlock swap = CodeBlock.of("$L.standIn($L, $L, this)", lease, result, item);
        // A caller who asks for the item's concrete class must get it.
        return method.classToken() == null
                ? swap
                : CodeBlock.of("$1L != null && $1L.isInstance(this) ? $2L : $3L", method.classToken(), swap, result);
    }

    private String local(String name) {
        return names.newName(name, new Object());
    }
}
