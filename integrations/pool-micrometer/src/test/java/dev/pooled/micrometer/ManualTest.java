package dev.pooled.micrometer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pooled.Lease;
import dev.pooled.LeaseTimeoutException;
import dev.pooled.Pool;
import dev.pooled.PoolException;
import dev.pooled.PoolListener;
import dev.pooled.metrics.Metric;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps docs/metrics.md and its alert rules true. */
class ManualTest {
    private static final Path MANUAL = Path.of("../../docs/metrics.md");
    private static final Path ALERTS = Path.of("../../docs/pool-alerts.yml");

    @Test
    void describesEveryMetric() throws IOException {
        String manual = Files.readString(MANUAL);

        assertThat(Metric.values()).allSatisfy(metric -> assertThat(manual).contains("| `" + metric.key() + "` |"));
    }

    @Test
    void queriesAndAlertsNameOnlySeriesThatAScrapeHas() throws IOException {
        List<String> named = Pattern.compile("\\bpool_\\w+")
                .matcher(Files.readString(MANUAL) + Files.readString(ALERTS))
                .results()
                .map(MatchResult::group)
                .toList();

        try (MetricsEndpoint endpoint = new MetricsEndpoint();
                Pool<Object> pool = Pool.builder(Object::new).build()) {
            MeterRegistry registry = endpoint.registry;
            new MicrometerPoolMetrics(pool).bindTo(registry);

            assertThat(endpoint.scrape().keySet())
                    .map(series -> series.substring(0, series.indexOf('{')))
                    .containsAll(named);
        }
    }

    @Test
    void promtoolAcceptsTheQueries(@TempDir Path folder) throws Exception {
        List<String> rules = Pattern.compile("```promql\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(MANUAL))
                .results()
                .flatMap(block -> block.group(1).lines())
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(query -> "  - record: query\n    expr: |\n      " + query + "\n")
                .toList();
        Path file = Files.writeString(
                folder.resolve("queries.yml"), "groups:\n- name: manual\n  rules:\n" + String.join("", rules));

        assertThat(rules).isNotEmpty();
        assertThat(promtool("check", "rules", "--lint=none", file.toString())).contains(rules.size() + " rules found");
    }

    @Test
    void everyAlertFiresWhenItShouldAndNotBefore() throws Exception {
        assertThat(promtool("test", "rules", "src/test/prometheus/alerts-test.yml"))
                .contains("SUCCESS");
    }

    @Test
    void aCustomListenerHearsTheSameEvents() {
        try (Pool<Object> pool = Pool.builder(Object::new).min(1).max(1).build()) {
            LongAdder onTime = new LongAdder();
            LongAdder lateOrFailed = new LongAdder();
            pool.addListener(new PoolListener() {
                @Override
                public void leaseGranted(String poolId, Duration waited) {
                    (waited.toMillis() < 50 ? onTime : lateOrFailed).increment();
                }

                @Override
                public void leaseFailed(String poolId, PoolException failure) {
                    lateOrFailed.increment();
                }
            });

            Lease<Object> held = pool.lease();
            assertThatThrownBy(() -> pool.lease(Duration.ZERO)).isInstanceOf(LeaseTimeoutException.class);
            held.release();
            assertThat(onTime).hasValue(1);
            assertThat(lateOrFailed).hasValue(1);
        }
    }

    private static String promtool(String... arguments) throws IOException, InterruptedException {
        Optional<Path> program = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "promtool"))
                .filter(Files::isExecutable)
                .findFirst();
        if ("true".equals(System.getenv("CI"))) {
            assertThat(program).as("promtool on the PATH, which CI requires").isPresent();
        } else if (program.isEmpty()) {
            System.out.println("SKIPPED: checking queries and alert rules needs promtool on the PATH");
        }
        assumeTrue(program.isPresent(), "promtool is not on the PATH");

        List<String> command = new ArrayList<>(List.of(program.orElseThrow().toString()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
