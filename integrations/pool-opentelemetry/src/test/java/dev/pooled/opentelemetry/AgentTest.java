package dev.pooled.opentelemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Pool;
import io.opentelemetry.api.GlobalOpenTelemetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a job under the real Java agent, which exports once, as the JVM exits, and only to the console. */
class AgentTest {
    static final class Job {
        private Job() {}

        public static void main(String[] arguments) {
            try (Pool<Object> pool =
                    Pool.builder(Object::new).name("job").min(2).max(7).build()) {
                new OpenTelemetryPoolMetrics(pool).bindTo(GlobalOpenTelemetry.get());
                new OpenTelemetryPoolMetrics(pool).bindTo(GlobalOpenTelemetry.get());
                for (int i = 0; i < 3; i++) {
                    pool.lease().release();
                }
            }
            System.gc();
        }
    }

    @Test
    void aShortJobThatBindsTwiceIsReportedOnce(@TempDir Path folder) throws Exception {
        String printed = runJob(folder.resolve("output"));

        assertThat(metric(printed, "pool.lease_wait_time")).contains("\"count\":\"3\"");
        assertThat(metric(printed, "pool.created_items")).contains("\"asInt\":\"2\"");
        assertThat(metric(printed, "pool.max")).contains("\"sum\":", "\"asInt\":\"7\"");
    }

    /** Returns the JSON from the metric's name to the next name. */
    private static String metric(String printed, String name) {
        String start = "\"name\":\"" + name + '"';
        assertThat(printed).containsOnlyOnce(start);
        return printed.substring(printed.indexOf(start) + start.length()).split("\"name\":", 2)[0];
    }

    private static String runJob(Path output) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-javaagent:target/agent/opentelemetry-javaagent.jar",
                "-Dotel.metrics.exporter=logging-otlp",
                "-Dotel.metric.export.interval=1h",
                "-Dotel.traces.exporter=none",
                "-Dotel.logs.exporter=none",
                // No detector may ask a cloud's metadata service.
                "-Dotel.java.enabled.resource.providers=io.opentelemetry.sdk.autoconfigure.EnvironmentResourceProvider",
                "-Dotel.resource.providers.aws.enabled=false",
                "-Dotel.resource.providers.azure.enabled=false",
                "-Dotel.resource.providers.gcp.enabled=false",
                "-cp",
                System.getProperty("java.class.path"),
                Job.class.getName());
        builder.environment().keySet().removeIf(name -> name.startsWith("OTEL_"));
        Process job = builder.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(job.waitFor(3, TimeUnit.MINUTES)).as("the job has ended").isTrue();
            String printed = Files.readString(output);
            assertThat(job.exitValue()).as(printed).isZero();
            return printed;
        } finally {
            job.destroyForcibly();
        }
    }
}
