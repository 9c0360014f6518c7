package dev.pooled.engine.core;

/**
 * All that decides how a pool grows.
 *
 * @param waiting callers in the queue
 * @param belowMin how many items the pool lacks for {@code min}
 * @param room places that can be had now
 * @param checking checks that are on time
 * @param creating creations that are on time
 * @param creatingSlowly creations that have run so long that another should be tried
 * @param concurrentLimit the most creations of those two kinds that may run at once
 * @param failing whether the latest creation failed
 */
record Demand(
        int waiting,
        int belowMin,
        int room,
        int checking,
        int creating,
        int creatingSlowly,
        int concurrentLimit,
        boolean failing) {

    /** How many creations to start, once any pause after a failure is over. */
    int creationsToStart() {
        // A slow attempt earns each waiter one more, not one for every second that it lasts.
        int expected = checking + creating + Math.max(0, creatingSlowly - waiting);
        int running = creating + creatingSlowly;
        int wanted = Math.max(waiting - expected, belowMin - running);
        int allowed = (failing ? Math.min(1, concurrentLimit) : concurrentLimit) - running;
        return Math.max(0, Math.min(wanted, Math.min(room, allowed)));
    }
}
