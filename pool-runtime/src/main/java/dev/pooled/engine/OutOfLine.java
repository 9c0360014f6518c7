package dev.pooled.engine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Calls the slower halves of lease and release in a way that the JIT compiler cannot inline.
 *
 * <p>In a real application those halves get hot too. Inlined, they make {@code lease} and {@code release} too big to be
 * inlined in turn, and every lease is then allocated. Only the JDK may use {@code @DontInline}, but a method handle that
 * is not a constant has the same effect.
 */
@SuppressWarnings("FieldCanBeFinal") // Final would make them constants.
final class OutOfLine {
    private static MethodHandle takeOrWait = find("takeOrWait", Slot.class, long.class, boolean.class);
    private static MethodHandle finishRelease =
            find("finishRelease", void.class, Slot.class, long.class, boolean.class);

    private OutOfLine() {}

    private static MethodHandle find(String name, Class<?> result, Class<?>... parameters) {
        try {
            return MethodHandles.lookup().findVirtual(Lender.class, name, MethodType.methodType(result, parameters));
        } catch (ReflectiveOperationException missing) {
            throw new LinkageError(name, missing);
        }
    }

    @SuppressWarnings("unchecked") // A lender returns its own slots.
    static <T> @Nullable Slot<T> takeOrWait(Lender<T> lender, long timeout, boolean waitsForHolders) {
        try {
            return (Slot<T>) takeOrWait.invokeExact(lender, timeout, waitsForHolders);
        } catch (Throwable failure) {
            throw OutOfLine.<RuntimeException>rethrow(failure);
        }
    }

    static <T> void finishRelease(Lender<T> lender, Slot<T> slot, long lease, boolean published) {
        try {
            finishRelease.invokeExact(lender, slot, lease, published);
        } catch (Throwable failure) {
            throw OutOfLine.<RuntimeException>rethrow(failure);
        }
    }

    @SuppressWarnings("unchecked") // Neither method throws a checked exception.
    private static <X extends Throwable> Error rethrow(Throwable failure) throws X {
        throw (X) failure;
    }
}
