package dev.pooled.redis;

/**
 * What one pool tells Redis. It replaces all that the pool said before, so it is safe to repeat.
 *
 * @param held the places that Redis must count, which is never less than the pool has or has been allowed
 * @param inUse those of them that it could not spare
 * @param stuck those of them that are in hooks which have not answered, or that a creation is about to fill
 * @param creating whether whoever would get its next place has a creation under way
 */
record Report(int held, int inUse, int wanted, int wished, int stuck, boolean creating) {
    static final Report NOTHING = new Report(0, 0, 0, 0, 0, false);
}
