package dev.pooled.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Pool;
import dev.pooled.annotation.Pooled;
import java.io.File;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the JDK's own javac and java with nothing but the three jars that a user has. */
class PackagedJarIT {
    private static final String PROCESSOR = System.getProperty("processor.jar");

    @TempDir
    Path work;

    @Test
    void isFoundOnTheProcessorPathAndWritesWhatTheUnshadedProcessorDoes() throws Exception {
        javac("good/golden", "-cp", libraries());

        for (String name : List.of("ReadPoolMailPool.java", "ReadPoolMailClient.java")) {
            assertThat(work.resolve("golden").resolve(name))
                    .hasSameBinaryContentAs(
                            Compiler.FIXTURES.resolve("expected").resolve(name));
        }
    }

    @Test
    void generatedCodeCompilesAndRunsInANamedModule() throws Exception {
        String sources = Compiler.FIXTURES.resolve("toolchains/modules").toString();
        javac(
                "toolchains/modules",
                "-Xlint:-processing",
                "--module-path",
                libraries(),
                "--module-source-path",
                sources);

        assertThat(run(
                        "java",
                        List.of("--module-path", jarOf(Pool.class) + File.pathSeparator + work, "-m", "app/app.Links")))
                .isEqualTo("pong from app");
    }

    @Test
    void isANamedModuleWithNoPackageOutsideItsOwn() throws Exception {
        ModuleDescriptor module =
                ModuleFinder.of(Path.of(PROCESSOR)).findAll().iterator().next().descriptor();

        assertThat(module.name()).isEqualTo("dev.pooled.processor");
        assertThat(module.packages()).isNotEmpty().allMatch(name -> name.startsWith("dev.pooled.processor"));
        try (JarFile jar = new JarFile(PROCESSOR)) {
            assertThat(jar.stream().map(JarEntry::getName))
                    .contains("META-INF/gradle/incremental.annotation.processors", "META-INF/licenses/javapoet.txt");
        }
    }

    private void javac(String folder, String... options) throws Exception {
        List<String> arguments =
                new ArrayList<>(List.of("-Xlint:all", "-Werror", "-processorpath", PROCESSOR, "-d", work.toString()));
        arguments.addAll(List.of(options));
        Compiler.sourcesIn(folder).forEach(source -> arguments.add(source.toString()));
        run("javac", arguments);
    }

    private static String run(String tool, List<String> arguments) throws Exception {
        List<String> command = new ArrayList<>(arguments);
        command.add(0, Path.of(System.getProperty("java.home"), "bin", tool).toString());
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // The JVM would announce these in the output.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    private static String libraries() throws Exception {
        return jarOf(Pool.class) + File.pathSeparator + jarOf(Pooled.class);
    }

    private static Path jarOf(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
