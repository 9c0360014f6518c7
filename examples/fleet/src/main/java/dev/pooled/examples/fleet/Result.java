package dev.pooled.examples.fleet;

/**
 * What one pod did, or all of them.
 *
 * @param mostAtOnce the most connections that one pod had in use
 * @param refused attempts to connect that failed
 */
record Result(long queries, int mostAtOnce, long refused) {
    static Result fromLine(String line) {
        String[] numbers = line.split(" ", -1);
        return new Result(Long.parseLong(numbers[0]), Integer.parseInt(numbers[1]), Long.parseLong(numbers[2]));
    }

    String toLine() {
        return queries + " " + mostAtOnce + " " + refused;
    }

    Result plus(Result other) {
        return new Result(queries + other.queries, Math.max(mostAtOnce, other.mostAtOnce), refused + other.refused);
    }
}
