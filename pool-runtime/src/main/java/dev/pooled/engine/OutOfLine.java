package dev.pooled.engine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Lets the slower halves of lease and release, and the adding of a key, be called in a way that the JIT compiler cannot inline.
 *
 * <p>In a real application those halves get hot too. Inlined, they make {@code lease} and {@code release} too big to be
 * inlined in turn, and every lease is then allocated. Only the JDK may use {@code @DontInline}, but a method handle in a
 * field that is not final has the same effect.
 */
final class OutOfLine {
    private OutOfLine() {}

    static MethodHandle method(MethodHandles.Lookup owner, String name, Class<?> result, Class<?>... parameters) {
        try {
            return owner.findVirtual(owner.lookupClass(), name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError(name, missing);
        }
    }
}
