package dev.pooled.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Looks up the handle of a field that is updated atomically. */
final class Handles {
    private Handles() {}

    static VarHandle of(MethodHandles.Lookup owner, String field, Class<?> type) {
        try {
            return owner.findVarHandle(owner.lookupClass(), field, type);
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError(field, missing);
        }
    }
}
