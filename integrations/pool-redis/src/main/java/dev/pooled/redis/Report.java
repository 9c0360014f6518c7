package dev.pooled.redis;

/**
 * What one pool tells Redis. It replaces all that the pool said before, so it is safe to repeat.
 *
 * @param held the places that Redis must count, which is never less than the pool has or has been allowed
 * @param inUse those of them that it could not spare
 */
record Report(int held, int inUse, int wanted, int wished) {
    static final Report NOTHING = new Report(0, 0, 0, 0);
}
