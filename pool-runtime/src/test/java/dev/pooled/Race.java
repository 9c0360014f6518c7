package dev.pooled;

import static dev.pooled.Eventually.resultOf;

import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs two steps at the same moment, at an offset that varies from round to round. */
final class Race implements AfterEachCallback {
    /** The soak profile raises it. */
    static final int ROUNDS = Integer.getInteger("pooled.test.raceRounds", 2_000);

    private static final int LONGEST_SPIN = 5_000;

    private final ExecutorService partner = Executors.newSingleThreadExecutor();
    private final Random offsets = new Random(1);

    void run(Runnable here, Runnable there) {
        AtomicInteger arrived = new AtomicInteger();
        int offset = offsets.nextInt(-40, 40);
        Future<?> other = partner.submit(() -> {
            align(arrived, offset);
            there.run();
        });
        align(arrived, -offset);
        here.run();
        resultOf(other);
    }

    // The spin is bounded, since on a busy machine the other thread may not be running at all.
    private static void align(AtomicInteger arrived, int delay) {
        arrived.incrementAndGet();
        for (int spin = 0; spin < LONGEST_SPIN && arrived.get() < 2; spin++) {
            Thread.onSpinWait();
        }
        for (int spin = 0; spin < delay; spin++) {
            Thread.onSpinWait();
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        partner.shutdownNow();
    }
}
