package dev.pooled.engine;

import dev.pooled.DestroyReason;
import dev.pooled.engine.core.Goal;
import dev.pooled.engine.core.Nesting;
import dev.pooled.engine.core.Partition;
import dev.pooled.engine.core.Place;
import dev.pooled.engine.core.Step;
import dev.pooled.engine.event.Holders;
import dev.pooled.engine.exec.Tie;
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
            Place.class,
            Step.class,
            Goal.Kind.class,
            Tie.class,
            Nesting.Holdings.class,
            Holders.class,
            Partition.Joined.class,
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

    /** Those that only their own package can name. */
    private static final List<String> IN_CORE = List.of("Calls", "Health$State", "Policy$Decision$Other");

    private Preload() {}

    static void run() {
        try {
            for (Class<?> type : CLASSES) {
                Class.forName(type.getName(), true, type.getClassLoader());
            }
            for (String name : IN_CORE) {
                Class.forName(Partition.class.getPackageName() + "." + name);
            }
        } catch (ClassNotFoundException impossible) {
            throw new LinkageError("A loaded class was not found", impossible);
        }
    }
}
