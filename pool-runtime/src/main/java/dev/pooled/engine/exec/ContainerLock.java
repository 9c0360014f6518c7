package dev.pooled.engine.exec;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A lock of a dependency injection container, which a factory may need on a worker while a waiting caller holds it. */
public final class ContainerLock {
    private static volatile @Nullable BooleanSupplier test;

    private ContainerLock() {}

    public static void detectWith(BooleanSupplier isHeldByCurrentThread) {
        test = isHeldByCurrentThread;
    }

    static boolean exists() {
        return test != null;
    }

    static boolean isHeldByCurrentThread() {
        BooleanSupplier known = test;
        return known != null && known.getAsBoolean();
    }
}
