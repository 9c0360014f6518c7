package dev.pooled.metrics;

/** Two open pools with one id are right while one replaces the other, and otherwise a mistake. */
public final class SharedId {
    private SharedId() {}

    /** Logs that it has happened, and what the back end now shows. */
    public static void warn(String id, String consequence) {
        System.getLogger("dev.pooled")
                .log(
                        System.Logger.Level.WARNING,
                        id + ": another open pool has the same id, so " + consequence
                                + ". Unless one replaces the other, give each pool a name of its own");
    }
}
