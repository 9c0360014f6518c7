package dev.pooled.engine;

import dev.pooled.DestroyReason;
import dev.pooled.engine.core.Group;
import dev.pooled.engine.core.Policy;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.slot.Slot;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Initialises the classes that a lease or a release would otherwise be the first to need. A class whose initialiser
 * meets a full stack or heap is broken for the life of the JVM.
 */
final class Preload {
    static final List<Class<?>> CLASSES = List.of(
            DestroyReason.class,
            Slot.class,
            Step.class,
            Policy.Decision.Other.class,
            Group.Joined.class,
            FutureWaiter.class,
            AsyncCall.class,
            LeaseStage.class,
            CompletableFuture.class,
            LockSupport.class,
            ThreadLocalRandom.class,
            TimeUnit.class,
            Optional.class,
            TreeMap.class,
            PrivilegedAction.class);

    private Preload() {}

    static void run() {
        try {
            for (Class<?> type : CLASSES) {
                Class.forName(type.getName(), true, type.getClassLoader());
            }
        } catch (ClassNotFoundException impossible) {
            throw new LinkageError("A loaded class was not found", impossible);
        }
    }
}
