package dev.pooled.flight;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Pool;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every test has a JVM of its own, because Flight Recorder cannot be unloaded once started. */
class FlightRecorderTest {
    enum Placement {
        CLASS_PATH,
        MODULE_PATH
    }

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void aRecordingHasAllFourEventsWithNoCodeFromTheUser(Placement placement) throws Exception {
        Path file = folder.resolve("run.jfr");
        run(placement, "-XX:StartFlightRecording=filename=" + file, Workload.class.getName());

        assertThat(poolEvents(file))
                .allMatch(event -> event.getString("pool").equals("recorded"))
                .satisfiesExactlyInAnyOrder(
                        creation -> assertThat(name(creation)).isEqualTo("dev.pooled.ItemCreation"),
                        preparation -> assertThat(name(preparation)).isEqualTo("dev.pooled.ItemPreparation"),
                        timeout -> {
                            assertThat(name(timeout)).isEqualTo("dev.pooled.LeaseTimeout");
                            assertThat(timeout.getString("message")).startsWith("recorded");
                            assertThat(timeout.getStackTrace().getFrames())
                                    .anyMatch(
                                            frame -> frame.getMethod().getName().equals("use"));
                        },
                        wait -> {
                            assertThat(name(wait)).isEqualTo("dev.pooled.LeaseWait");
                            assertThat(wait.getDuration("took")).isGreaterThanOrEqualTo(Workload.TIMEOUT);
                        });
    }

    @Test
    void aRecordingThatStartsLaterSeesAPoolThatIsAlreadyRunning() throws Exception {
        Path file = folder.resolve("late.jfr");
        run(Placement.CLASS_PATH, LateRecording.class.getName(), file.toString());

        assertThat(poolEvents(file))
                .map(FlightRecorderTest::name)
                .containsExactlyInAnyOrder("dev.pooled.LeaseTimeout", "dev.pooled.LeaseWait");
    }

    @Test
    void withoutARecordingOnlyTheClassThatHoldsTheFlagIsLoaded() throws Exception {
        String output = run(Placement.CLASS_PATH, "-Xlog:class+load::none", Workload.class.getName());

        assertThat(output.lines().map(line -> line.split(" ", 2)[0]))
                .contains(Pool.class.getName())
                .filteredOn(name -> name.matches("(jdk\\.jfr|javax\\.management|java\\.lang\\.management)\\..*"))
                .containsExactly("jdk.jfr.FlightRecorder");
    }

    @ParameterizedTest
    @EnumSource
    void theRuntimeNeedsOnlyJavaBase(Placement placement) throws Exception {
        String output = run(placement, "--limit-modules=java.base", Workload.class.getName());

        assertThat(output.lines()).containsExactly("leases: 2", "timeouts: 1");
    }

    /** Runs the workload before and during a recording. */
    public static final class LateRecording {
        private LateRecording() {}

        public static void main(String[] args) throws IOException {
            try (Pool<AtomicBoolean> pool = Workload.start()) {
                Workload.use(pool);
                try (Recording recording = new Recording()) {
                    recording.start();
                    Workload.use(pool);
                    recording.dump(Path.of(args[0]));
                }
            }
        }
    }

    private static List<RecordedEvent> poolEvents(Path file) throws IOException {
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getCategoryNames().contains("Pooled"))
                .toList();
    }

    private static String name(RecordedEvent event) {
        return event.getEventType().getName();
    }

    private String run(Placement placement, String... arguments) throws Exception {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-XX:TieredStopAtLevel=1");
        String runtime = locationOf(Pool.class);
        String tests = locationOf(Workload.class);
        command.addAll(
                placement == Placement.CLASS_PATH
                        ? List.of("-cp", runtime + File.pathSeparator + tests)
                        : List.of("-p", runtime, "--add-modules=dev.pooled", "--patch-module=dev.pooled=" + tests));
        command.addAll(List.of(arguments));
        Path log = Files.createTempFile(folder, "child", ".log");
        Process child = new ProcessBuilder(command).redirectError(log.toFile()).start();
        String output = new String(child.getInputStream().readAllBytes(), UTF_8);
        int status = child.waitFor();
        assertThat(status).as(output + Files.readString(log)).isZero();
        return output;
    }

    private static String locationOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }
}
