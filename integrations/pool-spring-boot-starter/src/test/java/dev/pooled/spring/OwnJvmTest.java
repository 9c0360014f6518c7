package dev.pooled.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.spring.app.TestApplication;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplicationAotProcessor;

/** What only a process of its own can show: another class path, real environment variables, and AOT. */
class OwnJvmTest {
    private static final String MAIN = TestApplication.class.getName();

    private final List<String> classPath =
            new ArrayList<>(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));

    @TempDir
    Path directory;

    /** The starter must work without it, and AOT processing does not support its refresh scope. */
    @BeforeEach
    void removeSpringCloud() {
        classPath.removeIf(entry -> Path.of(entry).getFileName().toString().startsWith("spring-cloud"));
    }

    @Test
    void itRunsWithoutActuatorOrMicrometer() throws Exception {
        removeMonitoring();

        assertThat(java(0, "33", MAIN)).contains("ReadPool.MailTransport max=33", "sent hello", "health=false");
    }

    @Test
    void aBadVariableIsReportedWithoutAStackTrace() throws Exception {
        removeMonitoring();

        assertThat(java(1, "many", MAIN, "--logging.level.root=error"))
                .contains("APPLICATION FAILED TO START", "POOLED_READPOOL_MAILTRANSPORT_MAX", "\"many\"")
                .doesNotContain("\tat ");
    }

    @Test
    void itRunsAfterAotProcessingWithTheSettingsOfTheRun() throws Exception {
        Path sources = directory.resolve("sources");
        String classes = directory.resolve("classes").toString();
        String resources = directory.resolve("resources").toString();
        String processor = SpringApplicationAotProcessor.class.getName();
        java(
                0,
                "5",
                processor,
                MAIN,
                sources.toString(),
                resources,
                classes,
                "test",
                "app",
                "--spring.profiles.active=prepared");
        classPath.addAll(List.of(classes, resources));
        compile(sources, classes);

        assertThat(java(0, "44", "-Dspring.aot.enabled=true", MAIN, "--logging.level.root=info"))
                .contains("AOT-processed", "ReadPool.MailTransport max=44", "health=true")
                .contains("sent write check", "sent general check", "sent hello", "rendered index");
    }

    private void removeMonitoring() {
        // Spring itself needs micrometer-observation and micrometer-commons.
        classPath.removeIf(entry -> Path.of(entry)
                .getFileName()
                .toString()
                .matches("(spring-boot-.*(actuator|health|micrometer)|micrometer-(core|jakarta)).*"));
    }

    private void compile(Path sources, String classes) throws IOException {
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-nowarn", "-d", classes, "-cp", String.join(File.pathSeparator, classPath)));
        try (Stream<Path> files = Files.walk(sources)) {
            files.map(Path::toString).filter(file -> file.endsWith(".java")).forEach(arguments::add);
        }
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
    }

    private String java(int expectedExit, String readPoolMax, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of(arguments));
        Path log = Files.createTempFile(directory, "output", ".txt");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().put("CLASSPATH", String.join(File.pathSeparator, classPath));
        builder.environment().put("POOLED_READPOOL_MAILTRANSPORT_MAX", readPoolMax);
        Process process = builder.start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("the JVM ends").isTrue();
            String output = Files.readString(log);
            assertThat(process.exitValue()).as(output).isEqualTo(expectedExit);
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
