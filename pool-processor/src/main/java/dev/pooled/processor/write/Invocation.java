package dev.pooled.processor.write;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeVariableName;
import dev.pooled.processor.model.ForwardedMethod;
import dev.pooled.processor.model.ForwardedMethod.ErasedCall;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the call that a forwarded method makes. */
final class Invocation {
    private Invocation() {}

    static List<String> parameterNames(ForwardedMethod method) {
        return method.signature().parameters().stream().map(ParameterSpec::name).toList();
    }

    static CodeBlock of(ForwardedMethod method, String receiver, List<String> arguments) {
        return of(method.signature(), method.erasedCall(), receiver, arguments);
    }

    /** Calls a receiver that declares the method just once. */
    static CodeBlock plain(ForwardedMethod method, String receiver, List<String> arguments) {
        return of(method.signature(), null, receiver, arguments);
    }

    private static CodeBlock of(
            MethodSpec signature, @Nullable ErasedCall erased, String receiver, List<String> arguments) {
        List<CodeBlock> cast = new ArrayList<>();
        for (String argument : arguments) {
            cast.add(
                    erased == null
                            ? CodeBlock.of("$L", argument)
                            : CodeBlock.of("($T) $L", erased.parameters().get(cast.size()), argument));
        }
        CodeBlock passed = CodeBlock.join(cast, ",$W");
        if (erased != null) {
            CodeBlock call = CodeBlock.of("(($T) $L).$N($L)", erased.receiver(), receiver, signature, passed);
            return signature.returnType().equals(TypeName.VOID)
                    ? call
                    : CodeBlock.of("($T) $L", signature.returnType(), call);
        }
        // Inference may not find the method's own variables again through wildcards and bounds.
        String variables = String.join(
                ", ",
                signature.typeVariables().stream().map(TypeVariableName::name).toList());
        return CodeBlock.of(
                "$L.$L$N($L)", receiver, variables.isEmpty() ? "" : "<" + variables + ">", signature, passed);
    }
}
