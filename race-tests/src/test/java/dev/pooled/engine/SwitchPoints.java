package dev.pooled.engine;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import dev.pooled.engine.exec.Time;
import dev.pooled.engine.slot.IdleSlots;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee.GuaranteeBuilder;

/**
 * Where the model checker may switch threads. Left alone it does so at every field access, and would spend nearly all
 * its interleavings inside the pool's lock. Code that is not named here keeps all its switch points.
 *
 * <p>A <i>spared</i> class is not instrumented, so it has no switch points, but what it calls keeps its own. It must not
 * call that with a lock held. For the calls that other classes make, the first rule that matches decides. An <i>atomic</i> call
 * has one switch point before it, and an <i>ignored</i> one has none; neither may block. A <i>muted</i> call has none in
 * its own code, but keeps those of what it calls.
 */
enum SwitchPoints {
    /** Taking the lock, and what a thread without it can see: slot words, the stack, the gate, verdicts and nudges. */
    LOCK_FREE_STEPS,
    /** Every step of the engine, though not of the JDK's collections or of the tests' bookkeeping. */
    EVERY_STEP;

    private static final String CORE = "dev.pooled.engine.core.";

    /** Called while classes load, so it names none. */
    boolean spares(String name) {
        return isCollection(name)
                || name.startsWith("org.")
                || name.startsWith("dev.pooled.option.")
                || name.endsWith(".Tie")
                || name.equals("dev.pooled.PoolOptions")
                || name.equals("dev.pooled.PoolBuilder")
                || (this == LOCK_FREE_STEPS && isNotLockFree(name));
    }

    private static boolean isCollection(String name) {
        return name.startsWith("java.util.") && !name.startsWith("java.util.concurrent.");
    }

    private static boolean isNotLockFree(String name) {
        return name.startsWith("dev.pooled.engine.hook.")
                || name.startsWith("dev.pooled.arbiter.")
                || name.endsWith(".UseOrder")
                || name.endsWith(".Wiring")
                || (name.startsWith(CORE)
                        && !name.endsWith("Waiter")
                        && !name.endsWith(".Partition")
                        && !name.endsWith(".Place"));
    }

    List<ManagedStrategyGuarantee> guarantees() {
        Stream<ManagedStrategyGuarantee> always = Stream.of(
                classes(EndCheck.class, Item.class, ThreadLocal.class).ignore(),
                methods(Race.class, "letOthersRun").treatAsAtomic(),
                methods(Race.class, "nanoTime", "threads").ignore(),

                // Muting Race matters: elsewhere Lincheck lets park return for no reason, which hides a forgotten
                // unpark.
                classes(Race.class, ManualThreads.class).mute$lincheck());
        Stream<ManagedStrategyGuarantee> lockFree = Stream.of(
                methods(IdleSlots.class, "hinted", "released", "hintCell", "at", "noteTaken", "countsLeases")
                        .ignore(),
                forClasses(name -> name.startsWith("dev.pooled.engine.event."))
                        .allMethods()
                        .ignore(),
                methods(Waits.class, "park").mute$lincheck(),
                classes(Lifecycle.class, Deliveries.class, Time.class, CompletableFuture.class)
                        .mute$lincheck());
        return Stream.concat(always, this == LOCK_FREE_STEPS ? lockFree : Stream.empty())
                .toList();
    }

    private static GuaranteeBuilder classes(Class<?>... classes) {
        return anyOf(Stream.of(classes).map(Class::getName));
    }

    /** Asked twice for every call in a race. The JDK's collections are instrumented and slow here, and strings are not. */
    private static GuaranteeBuilder anyOf(Stream<String> classNames) {

        String[] names = classNames.toArray(String[]::new);
        return forClasses(name -> {
                    for (String each : names) {
                        if (each.equals(name)) {
                            return true;
                        }
                    }
                    return false;
                })
                .allMethods();
    }

    private static GuaranteeBuilder methods(Class<?> type, String... names) {
        return forClasses(type.getName()).methods(names);
    }
}
