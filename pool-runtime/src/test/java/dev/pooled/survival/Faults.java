package dev.pooled.survival;

import java.util.Optional;

/**
 * Decides at which step of the engine an error is thrown. A step is any call, which includes every constructor. Calls
 * between which nothing changes count as one, since an error at any of them leaves the same state to the same handlers.
 */
public final class Faults {
    /** It has no stack trace of its own, so that throwing it is quick. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    public static final Error ERROR = new OutOfMemoryError("injected");

    private static long stepsLeft = Long.MAX_VALUE;
    private static boolean lasting;
    private static boolean failing;
    private static boolean changed;
    private static StackTraceElement[] where;

    private Faults() {}

    /** Fails one step. If it {@code lasts}, all later steps fail too, as on a full stack or heap, until {@link #recover} */
    public static void failAt(long step, boolean lasts) {
        stepsLeft = step;
        changed = true;
        lasting = lasts;
        failing = false;
        where = null;
    }

    /** Called by the instrumented engine. */
    public static void step() {
        if (failing) {
            throw ERROR;
        }
        boolean counts = changed;
        changed = false;
        if (counts && stepsLeft-- == 0) {
            failing = lasting;
            where = new Throwable().getStackTrace();
            throw ERROR;
        }
    }

    /** Called by the instrumented engine wherever memory, or the handlers in force, may change. */
    public static void change() {
        changed = true;
    }

    public static void recover() {
        failing = false;
    }

    /** Lets no more errors happen. */
    public static void disarm() {
        failing = false;
        stepsLeft = Long.MAX_VALUE;
    }

    /** Where the error was thrown, if it was. */
    public static Optional<StackTraceElement[]> where() {
        return Optional.ofNullable(where);
    }
}
