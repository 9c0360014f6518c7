package dev.pooled.bench;

/**
 * How long each job runs.
 *
 * @param forks JVMs per job
 * @param warmups iterations per JVM that are thrown away
 * @param iterations iterations per JVM that count
 * @param millis the length of an iteration
 */
record Effort(int forks, int warmups, int iterations, int millis) {
    static final Effort SHORT = new Effort(1, 3, 5, 200);
    static final Effort LONG = new Effort(3, 5, 5, 1000);

    Effort {
        if (forks < 1 || warmups < 0 || iterations < 1 || millis < 1) {
            throw new IllegalArgumentException(
                    "--forks, --iterations and --millis must be at least 1, and --warmups at least 0");
        }
    }

    String describe() {
        return "%d %s per figure, %d warm-up and %d measured iterations of %d ms"
                .formatted(forks, forks == 1 ? "JVM" : "JVMs", warmups, iterations, millis);
    }
}
