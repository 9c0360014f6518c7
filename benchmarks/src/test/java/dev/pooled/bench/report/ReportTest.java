package dev.pooled.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import dev.pooled.bench.plan.Catalog;
import dev.pooled.bench.plan.Job;
import dev.pooled.bench.plan.Job.Style;
import dev.pooled.bench.plan.Measurement;
import dev.pooled.bench.plan.Peer;
import dev.pooled.bench.plan.Results;
import dev.pooled.bench.plan.Row;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xml.sax.InputSource;

class ReportTest {
    private final Results results = Results.empty();

    @ParameterizedTest
    @CsvSource({"25, 2.00x, met", "25.5, 1.96x, missed", "100, 0.500x, missed"})
    void aSpeedGoalIsHeldAgainstTheFastestPeer(double ours, String factor, String result) {
        Row row = row("batch");
        row.peers().values().forEach(job -> record(job, 500, 0));
        record(row.peers().get(Peer.VIBUR), 50, 0);
        record(row.ours(), ours, 0);

        assertThat(Verdict.of(row, results))
                .containsExactly(new Verdict(factor + " the speed of Vibur", "at least 2x", result));
    }

    @Test
    void aRowShowsThePeerThatBeatsUsEvenWhenNoGoalNamesIt() {
        Row row = row("one-thread");
        row.peers().values().forEach(job -> record(job, 45, 0));
        record(row.peers().get(Peer.FLOOR), 12, 0);
        record(row.peers().get(Peer.STORMPOT_TUNED), 9, 0);
        record(row.ours(), 15, 24);

        assertThat(Verdict.of(row, results))
                .containsExactly(
                        new Verdict("1.25x the time of the floor", "at most 1.15x", "missed"),
                        new Verdict("3.00x the speed of Stormpot", "at least 2.5x", "met"),
                        new Verdict("24 B allocated", "no allocation", "missed"),
                        new Verdict("0.600x the speed of Stormpot tuned", "", ""));
    }

    @Test
    void theBestWaitAndTheBestSpeedMayBelongToDifferentPeers() {
        Row row = row("crowd-hold");
        row.peers().values().forEach(job -> record(job, 200, 900));
        record(row.peers().get(Peer.STORMPOT), 98, 3000);
        record(row.peers().get(Peer.VIBUR), 150, 40);
        record(row.ours(), 100, 10);

        assertThat(Verdict.of(row, results))
                .containsExactly(
                        new Verdict("0.980x the speed of Stormpot", "at least 0.97x", "met"),
                        new Verdict("Vibur waits 4.00x as long", "over 5x", "missed"));
    }

    @ParameterizedTest
    @CsvSource({"3, +2.00, met", "3.5, +2.50, missed"})
    void theCostOfAClientCallIsADifference(double ours, String extra, String result) {
        Row row = row("client-call");
        record(row.peers().get(Peer.ITEM), 1, 0);
        record(row.ours(), ours, 0);

        assertThat(Verdict.of(row, results))
                .containsExactly(new Verdict(extra + " ns over the bare item", "at most 2 ns", result));
    }

    @ParameterizedTest
    @CsvSource({"0.4, 0.800x, met", "0.6, 1.20x, missed"})
    void creationsAreComparedForEachLease(double ours, String factor, String result) {
        Row row = row("tenants-16");
        results.measured().put(row.ours().key(), new Measurement(List.of(1.0), null, 1.0, ours));
        results.measured().put(row.peers().get(Peer.COMMONS).key(), new Measurement(List.of(2.0), null, 2.0, 0.5));

        assertThat(Verdict.of(row, results))
                .contains(new Verdict(factor + " the creations of Commons Pool", "at most 1x", result));
    }

    @ParameterizedTest
    @CsvSource({"1023, met", "1024, missed"})
    void aHeapGoalNeedsNoPeer(double ours, String result) {
        Row row = row("memory-key");
        record(row.ours(), ours, 0);

        assertThat(Verdict.of(row, results)).extracting(Verdict::result).containsExactly(result);
    }

    @Test
    void aGoalIsNeverPlainlyMetWhileAPeerIsMissing() {
        Row row = row("batch");
        record(row.ours(), 10, 0);
        assertThat(Verdict.of(row, results)).extracting(Verdict::result).containsExactly("not measured");

        record(row.peers().get(Peer.COMMONS), 500, 0);
        assertThat(Verdict.of(row, results)).extracting(Verdict::result).containsExactly("met against those measured");

        record(row.peers().get(Peer.VIBUR), 15, 0);
        assertThat(Verdict.of(row, results)).extracting(Verdict::result).containsExactly("missed");
    }

    @Test
    void theTableGivesFiguresWithTheirErrorAndSaysWhyOneIsMissing() {
        Row row = row("async-free");
        Measurement ours = new Measurement(List.of(1100.0, 1200.0, 1300.0), 48.2, null, null);
        results.measured().put(row.ours().key(), ours);
        results.missing().put(row.peers().get(Peer.REACTOR).key(), "failed");

        // Student's t for two degrees of freedom is 4.303.
        assertThat(ours.error()).isCloseTo(4.303 * 100 / Math.sqrt(3), within(0.1));
        assertThat(Table.markdown(results))
                .contains("| 1.20 ± 0.25 µs, 48 B | reactor-pool: failed | (goal: at least 10x) **not measured** |")
                .contains("Goals: 1 not measured.");
    }

    @Test
    void savedResultsRenderAsTheyDidWhenMeasured(@TempDir Path directory) throws Exception {
        for (Row row : Catalog.rows()) {
            results.rows().add(row.id());
            record(row.ours(), 20, 5);
            row.peers().values().forEach(job -> record(job, 700, 300));
        }
        Path file = directory.resolve("results.json");
        results.write(file);
        Results saved = Results.read(List.of(file));

        assertThat(results.rows()).doesNotHaveDuplicates();
        assertThat(Table.markdown(saved)).isEqualTo(Table.markdown(results)).doesNotContain("not measured");
        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(new InputSource(new StringReader(Chart.svg(saved))))
                        .getDocumentElement()
                        .getTextContent())
                .contains("1 thread, 8 items", "20.0 ns", "Longest wait");
    }

    @Test
    void aFileOfSomethingElseIsRefusedByName(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("other.json"), "{}");

        assertThatIOException().isThrownBy(() -> Results.read(List.of(file))).withMessageContaining("other.json");
    }

    private Row row(String id) {
        results.rows().add(id);
        return Catalog.rows().stream()
                .filter(row -> row.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    private void record(Job job, double nanos, double bytesOrWait) {
        results.measured()
                .put(
                        job.key(),
                        new Measurement(
                                List.of(nanos),
                                job.style() == Style.CALLS ? bytesOrWait : null,
                                job.style() == Style.CROWD ? bytesOrWait : null,
                                null));
    }
}
