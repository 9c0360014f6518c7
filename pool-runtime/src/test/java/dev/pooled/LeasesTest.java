package dev.pooled;

import static dev.pooled.Eventually.resultOf;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who holds items now, and the most that were ever held or waited for. */
class LeasesTest extends ContractFixture {
    @Test
    void leasesAreListedOldestFirstUntilTheyEnd() {
        start(plain());
        assertThat(pool.leases()).isEmpty();
        Holding first = hold();
        first.release();
        Holding older = hold();
        assertThat(pool.leases()).hasSize(1);
        clock.advance(ofSeconds(2));
        Holding newer = ask(Caller.ASYNC).granted();
        clock.advance(ofSeconds(3));

        assertThat(pool.leases())
                .extracting(LeaseInfo::holder, LeaseInfo::age)
                .containsExactly(
                        tuple(Thread.currentThread().getName(), ofSeconds(5)), tuple("an async caller", ofSeconds(3)));
        older.release();
        assertThat(pool.leases()).extracting(LeaseInfo::age).containsExactly(ofSeconds(3));
        newer.invalidate();
        assertThat(pool.leases()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"maxLifetime", "idleTimeout", "leakThreshold"})
    void whereALeaseReadsTheClockItsAgeIsExactAtTheFirstLook(String option) {
        start(plain().min(1).configure(Map.of(option, "1d"), ""));
        clock.advance(ofSeconds(1));
        hold();
        clock.advance(ofSeconds(7));

        assertThat(pool.leases()).extracting(LeaseInfo::age).containsExactly(ofSeconds(7));
    }

    @Test
    void aLeaseNeverInheritsTheAgeOfTheOneBefore() {
        start(plain().max(1));
        Holding first = hold();
        clock.advance(ofSeconds(7));
        assertThat(pool.leases()).extracting(LeaseInfo::age).containsExactly(ofSeconds(7));
        first.release();
        hold();

        assertThat(pool.leases()).extracting(LeaseInfo::age).containsExactly(Duration.ZERO);
    }

    @Test
    void aLeaseThatIsHandedOnNamesTheThreadThatUsesIt() {
        start(plain());
        Holding taken = hold();

        List<LeaseInfo> seen = new ArrayList<>();
        resultOf(inThread(() -> {
            Thread.currentThread().setName("report\n1");
            taken.lease.get();
            seen.addAll(pool.leases());
        }));

        assertThat(seen).singleElement().returns("report\n1", LeaseInfo::holder);
        assertThat(seen.get(0)).hasToString("\"report 1\" for an unknown time (look again)");
        clock.advance(ofSeconds(2));
        assertThat(pool.leases().get(0).toString()).endsWith(" for at least 2000 ms");
    }

    @Test
    void withALeakThresholdALeaseHasItsStackAndOnlyItsKeyMethodShowsTheKey() {
        start(checked().leakThreshold(ofHours(1)));
        hold();

        LeaseInfo lease = pool.leases().get(0);

        assertThat(lease.takenAt())
                .extracting(StackTraceElement::getClassName)
                .contains(LeasesTest.class.getName())
                .noneMatch(type -> type.startsWith("dev.pooled.engine"));
        assertThat(pool.leases().get(0).takenAt()).isEqualTo(lease.takenAt());
        assertThat(lease.key().orElse(null)).isEqualTo(hookKind.isKeyed() ? CountedItem.SECRET : null);
        assertThat(lease.toString()).contains("taken at").doesNotContain(CountedItem.SECRET);
    }

    @ParameterizedTest
    @CsvSource({"0, none", "10, none", "10, worker", "10, inline"})
    void aPeakOfLeasesIsKeptThoughNobodyLookedAtTheTime(int min, String check) {
        start((check.equals("none") ? plain() : checked().inlineReadyCheck(check.equals("inline")))
                .min(min)
                .max(10));
        for (int i = 0; i < 50; i++) {
            hold().release();
        }

        hold(3).forEach(Holding::release);
        hold(2).forEach(Holding::release);

        assertThat(pool.stats()).returns(0, PoolStats::leased).returns(3, PoolStats::peakLeased);
    }

    @Test
    void thePeakOfWaitersCountsNobodyWhoWasTurnedAwayAndOutlastsTheItems() {
        start(plain().max(1).maxWaiters(3));
        Holding holder = hold();
        List<CompletableFuture<Lease<CountedItem>>> callers =
                Stream.generate(pool::leaseAsync).limit(5).toList();
        callers.forEach(caller -> caller.cancel(false));
        holder.invalidate();
        awaitAlive();

        assertThat(pool.stats())
                .returns(0, PoolStats::queued)
                .returns(3, PoolStats::peakQueued)
                .returns(1, PoolStats::peakLeased);
    }
}
