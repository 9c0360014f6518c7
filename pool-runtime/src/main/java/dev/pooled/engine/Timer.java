package dev.pooled.engine;

/** Everything that happens because time has passed. Its thread runs no user code, so timeouts hold whatever that does. */
final class Timer {
    /** Deadlines are not withdrawn when met, so the timer looks this often whether it is still needed. */
    private static final long LONGEST_WATCH = Time.SECOND;

    private final PoolEngine<?> pool;
    private final Alarm alarm;

    Timer(PoolEngine<?> pool, Time time, PoolThreads threads) {
        this.pool = pool;
        this.alarm = new Alarm("timer", time, threads, this::tick);
    }

    /** Asks for a tick by a deadline that will probably be met. Returns false if the timer has no thread. */
    boolean watch(long deadline, long now) {
        return deadline == Time.NEVER || alarm.ringBy(Math.min(deadline, now + LONGEST_WATCH));
    }

    void ringBy(long time) {
        alarm.ringBy(time);
    }

    void stop() {
        alarm.stop();
    }

    private void tick() {
        pool.lock.lock();
        try {
            long now = pool.time.now();
            int overdue = pool.hooks.count(Role.OVERDUE);
            watch(pool.hooks.expire(now), now);
            ringBy(pool.upkeep.sweepIfDue(now));
            // Nobody times out beside an idle item.
            pool.dispatcher.settle();
            if (pool.hooks.count(Role.OVERDUE) > overdue) {
                pool.dispatcher.dismissImpatient();
            }
            watch(pool.dispatcher.expireWaiters(now), now);
            watch(pool.deliveries.rescue(now), now);
            watch(pool.milestones.expire(now), now);
            pool.dispatcher.settle();
            if (pool.waiters.size() > 0) {
                pool.upkeep.sampleIfDue(now);
            }
        } finally {
            pool.lock.unlock();
        }
    }
}
