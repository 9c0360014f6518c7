package dev.pooled.redis;

import dev.pooled.SharedLimit;
import io.lettuce.core.RedisClient;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The work of a limit's one thread: it carries reports to Redis as they fall due, and the answers back. */
final class Reporter implements Runnable {
    private static final long RETRY_PAUSE = TimeUnit.MILLISECONDS.toNanos(500);

    private final Settings settings;
    private final Status status;
    private final Link link;
    private final AtomicLong numbers = new AtomicLong();
    private final Semaphore changes = new Semaphore(0);

    /** Only those that hold or ask for places, so that a closed pool is forgotten. */
    private final Map<String, Seat> seats = new ConcurrentHashMap<>();

    Reporter(RedisClient client, Settings settings, Status status) {
        this.settings = settings;
        this.status = status;
        this.link = new Link(client, settings, this::wake);
    }

    Seat open(SharedLimit.Member member) {
        return new Seat(link.memberId(numbers.incrementAndGet()), member, settings, status, seat -> {
            seats.put(seat.id, seat);
            signal();
        });
    }

    private void wake(String member) {
        for (Seat seat : seats.values()) {
            if (member.equals(Link.EVERYONE) || member.equals(seat.id)) {
                seat.wake();
                signal();
            }
        }
    }

    private void signal() {
        changes.release();
    }

    /** Has the pools give up their items. {@link #run} returns once they have. */
    void close() {
        status.close();
        seats.values().forEach(Seat::refresh);
        signal();
    }

    RedisSharedLimit.Stats stats() {
        return status.stats(
                seats.values().stream().mapToInt(Seat::held).sum(),
                seats.values().stream().mapToInt(Seat::waitedFor).sum());
    }

    @Override
    public void run() {
        while (!status.isClosed() || !seats.isEmpty()) {
            try {
                changes.drainPermits();
                reportWhatIsDue();
                dropVacantSeats();
                awaitNextReport();
            } catch (Throwable failure) {
                // Whatever it was, a thread that ended would let the places of live items expire.
                giveUpForNow(failure);
            }
        }
        try {
            link.leave();
        } catch (RuntimeException failure) {
            status.failed(failure);
        } finally {
            // Or the client's shutdown would close the connections again, with a warning.
            link.disconnect().join();
        }
    }

    private void reportWhatIsDue() {
        for (Seat seat : seats.values()) {
            long now = System.nanoTime();
            Report report = seat.dueIn(now) <= 0 ? seat.takeReport(now) : null;
            if (report != null) {
                Answer answer = send(seat.id, report);
                seat.accept(report, answer, System.nanoTime());
                divideIfAsked(answer);
            }
        }
        // A process without places still has a say in the size, and meters to keep current.
        if (!status.isClosed() && status.silence(System.nanoTime()) >= settings.heartbeatNanos()) {
            divideIfAsked(send(link.memberId(0), Report.NOTHING));
        }
    }

    private Answer send(String member, Report report) {
        Answer answer = link.report(member, report);
        link.listen();
        Throwable before = status.failure();
        status.answered(answer, System.nanoTime());
        if (before != null && !before.equals(status.failure())) {
            seats.values().forEach(Seat::refresh);
            wake(Link.EVERYONE);
        }
        return answer;
    }

    private void divideIfAsked(Answer answer) {
        if (!answer.claims().isEmpty()) {
            link.assign(answer.plan(), Division.divide(answer.size(), answer.now(), answer.claims()));
        }
    }

    private void dropVacantSeats() {
        seats.values().forEach(seat -> seat.ifVacant(() -> seats.remove(seat.id)));
    }

    private void awaitNextReport() throws InterruptedException {
        long now = System.nanoTime();
        long pause = settings.heartbeatNanos() - (status.isClosed() ? 0 : status.silence(now));
        for (Seat seat : seats.values()) {
            pause = Math.min(pause, seat.dueIn(now));
        }
        if (!status.isClosed() || !seats.isEmpty()) {
            var unused = changes.tryAcquire(pause, TimeUnit.NANOSECONDS);
        }
    }

    private void giveUpForNow(Throwable failure) {
        Thread.interrupted(); // Lettuce sets the flag again, which would fail every later call.
        var unused = link.disconnect();
        status.failed(failure);
        seats.values().forEach(Seat::refresh);
        wake(Link.EVERYONE);
        dropVacantSeats();
        // At random, so that a fleet does not come back all at once.
        long longest = Math.min(RETRY_PAUSE, settings.heartbeatNanos());
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(longest / 2, longest));
    }
}
