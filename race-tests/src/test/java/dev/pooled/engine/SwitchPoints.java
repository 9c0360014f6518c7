package dev.pooled.engine;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee;
import org.jetbrains.lincheck.datastructures.ManagedStrategyGuarantee.GuaranteeBuilder;

/**
 * Where the model checker may switch threads. Left alone it does so at every field access, and would spend nearly all
 * its interleavings inside the pool's lock. Code that is not named here keeps all its switch points.
 *
 * <p>The first rule that matches a call decides. An <i>atomic</i> call has one switch point before it, and an
 * <i>ignored</i> one has none; neither may block. A <i>muted</i> call has none in its own code, but keeps those of what
 * it calls.
 */
final class SwitchPoints {
    /** Every step of the engine, though not of the JDK's locks and collections or of the tests' bookkeeping. */
    static final List<ManagedStrategyGuarantee> EVERY_STEP = List.of(
            classes(EndCheck.class, Item.class, ThreadLocal.class).ignore(),
            methods(Race.class, "letOthersRun").treatAsAtomic(),
            methods(Race.class, "readClock", "threads").ignore(),
            methods(ReentrantLock.class, "tryLock").treatAsAtomic(),
            methods(ReentrantLock.class, "isLocked", "isHeldByCurrentThread").ignore(),
            // Elsewhere Lincheck lets park return for no reason, which would hide a forgotten unpark.
            methods(ThreadWaiter.class, "awaitOutcome").mute$lincheck(),
            classes(Race.class, ManualThreads.class).mute$lincheck(),
            forClasses(SwitchPoints::isLockOrCollection).allMethods().mute$lincheck());

    /** Taking the lock, and what a thread without it can see: slot words, the stack, the gate, verdicts and nudges. */
    static final List<ManagedStrategyGuarantee> LOCK_FREE_STEPS = Stream.concat(
                    EVERY_STEP.stream(),
                    Stream.of(
                            methods(IdleSlots.class, "hinted", "released", "hintCell", "at")
                                    .ignore(),
                            methods(Slot.class, "item").ignore(),
                            methods(Provisioner.class, "grow").ignore(),
                            methods(Dispatcher.class, "isOversized", "wantsIdleItem", "objectionTo")
                                    .ignore(),
                            classes(
                                            WaitQueue.class,
                                            Backoff.class,
                                            Upkeep.class,
                                            Reports.class,
                                            Milestones.class,
                                            Events.class,
                                            Rules.class,
                                            Time.class,
                                            Lane.class,
                                            Alarm.class)
                                    .ignore(),
                            classes(
                                            Dispatcher.class,
                                            Provisioner.class,
                                            Slots.class,
                                            Hooks.class,
                                            Creation.class,
                                            Check.class,
                                            Destruction.class,
                                            Lifecycle.class,
                                            PoolLock.class,
                                            Deliveries.class,
                                            CompletableFuture.class)
                                    .mute$lincheck()))
            .toList();

    private SwitchPoints() {}

    private static boolean isLockOrCollection(String name) {
        return name.startsWith(ReentrantLock.class.getName())
                || (name.startsWith("java.util.") && !name.startsWith("java.util.concurrent."));
    }

    private static GuaranteeBuilder classes(Class<?>... classes) {
        Set<String> names = Stream.of(classes).map(Class::getName).collect(Collectors.toSet());
        return forClasses(names::contains).allMethods();
    }

    private static GuaranteeBuilder methods(Class<?> type, String... names) {
        return forClasses(type.getName()).methods(names);
    }
}
