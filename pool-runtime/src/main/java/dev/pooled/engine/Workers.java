package dev.pooled.engine;

import java.util.List;

/** The threads that run user code, in three lanes, so that one kind of slow work never holds up another. */
final class Workers {
    /** Creations and checks. Callers wait for these, and they mostly wait for the network. */
    final Lane suppliers;

    final Lane destroyers;
    /** Completes futures, and reports what the timer found. */
    final Lane deliveries;

    private final PoolThreads threads;
    // Real time, whatever the pool's clock: this is about threads that are stuck, not about timeouts.
    private final Time time = new Time(System::nanoTime);
    private final Alarm backlogAlarm;

    Workers(PoolThreads threads) {
        this.threads = threads;
        this.backlogAlarm = new Alarm("recruiter", time, threads, this::review);
        this.suppliers = new Lane("supplier", 16, threads, this::reviewSoon);
        this.destroyers = new Lane("destroyer", 4, threads, this::reviewSoon);
        this.deliveries = new Lane("delivery", 4, threads, this::reviewSoon);
    }

    private void reviewSoon() {
        backlogAlarm.ringBy(time.now() + Time.MILLISECOND);
    }

    private void review() {
        lanes().forEach(Lane::review);
    }

    private List<Lane> lanes() {
        return List.of(suppliers, destroyers, deliveries);
    }

    /** Lets every thread end as soon as it is idle. Later tasks still run. */
    void stop() {
        lanes().forEach(Lane::stop);
        backlogAlarm.stop();
    }

    void awaitEnd() {
        threads.awaitEnd();
    }
}
