package dev.pooled;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Runs a program in a JVM of its own, with the runtime and the tests' classes, but no test library. */
public final class ChildJvm {
    private ChildJvm() {}

    /** Returns what it printed, once it has ended well. Options go to the JVM. */
    public static String run(Class<?> program, String... options) throws IOException {
        return run(List.of(), List.of(codeOf(Pool.class), codeOf(program)), program, options);
    }

    public static String run(List<String> launcher, List<Path> code, Class<?> program, String... options)
            throws IOException {
        List<String> command = new ArrayList<>(launcher);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(options));
        command.add("-cp");
        command.add(code.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
        command.add(program.getName());
        Path output = Files.createTempFile("child", ".log");
        Process child = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            child.onExit().completeOnTimeout(child, 3, TimeUnit.MINUTES).join();
            String printed = Files.readString(output);
            assertThat(child.isAlive()).as("still running, after %s", printed).isFalse();
            assertThat(child.exitValue()).as(printed).isZero();
            return printed;
        } finally {
            child.destroyForcibly();
            Files.delete(output);
        }
    }

    public static Path codeOf(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
