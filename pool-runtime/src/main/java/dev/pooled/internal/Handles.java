package dev.pooled.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;

/** Helps with the handles of fields and methods. */
public final class Handles {
    private Handles() {}

    public static VarHandle of(MethodHandles.Lookup owner, String field, Class<?> type) {
        try {
            return owner.findVarHandle(owner.lookupClass(), field, type);
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError(field, missing);
        }
    }

    public static MethodHandle ofStatic(Class<?> owner, String method, Class<?> result, Class<?>... parameters) {
        try {
            return MethodHandles.lookup().findStatic(owner, method, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError(method, missing);
        }
    }

    /** Throws what a method handle threw. That may be a checked exception, which Kotlin code need not declare. */
    @SuppressWarnings("unchecked")
    public static <X extends Throwable> RuntimeException rethrow(Throwable failure) throws X {
        throw (X) failure;
    }
}
