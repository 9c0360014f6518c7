package dev.pooled.engine.core;

import dev.pooled.engine.exec.Time;
import dev.pooled.engine.share.Total;
import dev.pooled.engine.slot.IdleSlots;
import dev.pooled.engine.slot.Slot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out when every thread that could release an item is waiting for one itself. Any thread may use it.
 *
 * <p>That is not yet a deadlock. Another place may come, and the threads may be producers, who have passed their items on
 * in a way that the pool cannot see.
 */
public final class Deadlocks {
    /** How long all holders must have waited. */
    static final long CERTAIN = 500 * Time.MILLISECOND;

    /** The slots of a partition, and how many it may fill. */
    public record Source(IdleSlots<?> idle, int max) {}

    private record Blocked(ThreadWaiter<?> waiter, Source source) {}

    /**
     * Slots whose holders all wait.
     *
     * @param isFull whether there is no place beside them that could end a wait
     * @param bound what keeps the pool from having more, for a message
     */
    record Standstill(List<? extends Slot> slots, boolean isFull, String bound) {}

    /** The threads that hold an item and wait for another, by their id. */
    private final Map<Integer, Blocked> blocked = new ConcurrentHashMap<>(1);

    /** When a caller was last failed. */
    volatile long brokenAt = Long.MIN_VALUE / 2;

    /** Notes that a holder waits, until {@link #unblock}. */
    public void block(ThreadWaiter<?> waiter, Source source) {
        blocked.put(waiter.holder(), new Blocked(waiter, source));
    }

    public void unblock(int thread) {
        blocked.remove(thread);
    }

    /** Whether a request is waiting for a nested lease. */
    boolean isAnyNesting() {
        for (Blocked holder : blocked.values()) {
            if (!holder.waiter.isJob && !holder.waiter.gone) {
                return true;
            }
        }
        return false;
    }

    /**
     * Returns the standstill that a partition's waiters are caught in, if they are.
     *
     * @param max that of the whole pool
     * @param needsPlace whether the partition waits for a place, so that its own holders are not its only hope
     */
    @Nullable
    Standstill find(Source source, @Nullable Total total, int max, boolean needsPlace, long now) {
        Standstill cycle = follow(source, now);
        if (total == null || (cycle != null && cycle.isFull)) {
            return cycle;
        }
        // Some key may wait for a place, which any key's holder could free.
        List<? extends Slot> slots = total.slots();
        int leased = IdleSlots.leased(slots);
        if (!total.isSmall() || waitedFor(slots, now) == null || countHolders(slots) < 2) {
            return needsPlace ? null : cycle;
        }

        return leased >= max
                ? new Standstill(slots, true, "max (" + max + ")")
                : new Standstill(slots, leased >= total.terms().size(), someOf(leased));
    }

    /** Collects the slots of a partition, of those that its holders wait for, and so on. */
    private @Nullable Standstill follow(Source start, long now) {
        Set<Source> seen = new HashSet<>(Set.of(start));
        Queue<Source> open = new ArrayDeque<>(seen);
        List<Slot> slots = new ArrayList<>();
        boolean isFull = true;
        for (Source next = open.poll(); next != null; next = open.poll()) {
            List<Slot> own = Arrays.stream(next.idle.all())
                    .<Slot>flatMap(Stream::ofNullable)
                    .toList();

            Set<Source> further = waitedFor(own, now);
            if (further == null) {
                return null;
            }
            further.stream().filter(seen::add).forEach(open::add);
            isFull &= IdleSlots.leased(own) >= next.max();
            slots.addAll(own);
        }
        // One holder alone is more likely a producer, and its timeout says that it may be waiting for itself.
        return countHolders(slots) < 2
                ? null
                : new Standstill(slots, isFull, isFull ? "max (" + start.max() + ")" : someOf(IdleSlots.leased(slots)));
    }

    /** Returns where the holders of these slots wait, or null unless each has long been waiting. */
    private @Nullable Set<Source> waitedFor(List<? extends Slot> slots, long now) {
        Set<Source> sources = new HashSet<>();
        for (Slot slot : slots) {
            long word = slot.word;
            if (!Slot.isVacant(word) && !Slot.isShelved(word)) {
                int thread = slot.holder();
                Blocked holder = slot.isHeldBy(thread) ? blocked.get(thread) : null;
                if (holder == null
                        || holder.waiter.gone
                        || holder.waiter.hasOutcome()
                        || now - holder.waiter.since < CERTAIN) {
                    return null;
                }
                sources.add(holder.source);
            }
        }
        return sources;
    }

    private static String someOf(int leased) {
        return "the " + leased + " items that the pool can get";
    }

    private static long countHolders(List<? extends Slot> slots) {
        return slots.stream()
                .filter(slot -> Slot.isLeased(slot.word))
                .mapToInt(Slot::holder)
                .distinct()
                .count();
    }

    /**
     * Whether these waiters nest. Those with several items, and known producers, may be leasing in a loop instead. A loop
     * waits at the same place in the code, however many items it has taken.
     */
    static boolean looksNested(List<? extends ThreadWaiter<?>> line) {
        ThreadWaiter<?> deepest = Collections.max(line, Comparator.comparingInt(waiter -> waiter.holds));
        return (deepest.holds == 1 && !deepest.isJob)
                || line.stream()
                        .filter(waiter -> waiter.holds < deepest.holds)
                        .limit(1)
                        .anyMatch(other -> !other.callers().equals(deepest.callers()));
    }
}
