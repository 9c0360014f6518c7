package dev.pooled.simulation;

import dev.pooled.engine.exec.Time;
import dev.pooled.survival.OneThread;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** What will happen in a simulation, by the millisecond. */
final class Agenda {
    private static final long TICK = 10;

    final OneThread threads = new OneThread(() -> {
        throw new AssertionError("Nothing may block");
    });

    private final TreeMap<Long, List<Runnable>> events = new TreeMap<>();
    private long now;

    long now() {
        return now;
    }

    void after(long millis, Runnable event) {
        events.computeIfAbsent(now + millis, time -> new ArrayList<>()).add(event);
    }

    void run(long millis) {
        for (long end = now + millis; now < end; ) {
            now += TICK;
            threads.advance(TICK * Time.MILLISECOND);
            while (!events.isEmpty() && events.firstKey() <= now) {
                events.pollFirstEntry().getValue().forEach(Runnable::run);
            }
            threads.runWorkers();
        }
    }
}
