package dev.pooled.processor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jetbrains.kotlin.cli.common.ExitCode;
import org.jetbrains.kotlin.cli.jvm.K2JVMCompiler;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Pools an item that Kotlin compiled, and calls it from coroutines. Each function of {@code Checks.kt} is one test. */
class KotlinTest {
    private static final String FIXTURES = "toolchains/kotlin";
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @TempDir
    static Path work;

    @TestFactory
    Stream<DynamicTest> suspendFunctionsHoldTheirItem() throws Exception {
        Path output = work.resolve("javac");
        kotlinc("Session.kt", output);
        Build build =
                Compiler.JAVAC.compile(Compiler.sourcesIn(FIXTURES), output).assertClean();
        kotlinc("Checks.kt", output);

        List<DynamicTest> checks = Build.checksOf(build.load().loadClass("talk.Checks"));

        assertThat(checks).isNotEmpty();
        return checks.stream();
    }

    @Test
    void compilesOnEcj() {
        Path output = work.resolve("ecj");
        kotlinc("Session.kt", output);

        Compiler.ECJ.compile(Compiler.sourcesIn(FIXTURES), output).assertClean();
    }

    @Test
    void needsOnlyKotlinsStandardLibrary() {
        String withoutKotlinx = Arrays.stream(CLASS_PATH.split(File.pathSeparator))
                .filter(entry -> !entry.contains("kotlinx-coroutines"))
                .collect(Collectors.joining(File.pathSeparator));

        Build build = Compiler.JAVAC.compile(
                Compiler.sourcesIn("toolchains/stdlib"),
                work.resolve("stdlib"),
                List.of(new PooledProcessor()),
                List.of("-cp", withoutKotlinx));

        assertThat(build.assertClean().sources().get("stdlib/EchoClient.java"))
                .contains("startCoroutine")
                .doesNotContain("kotlinx");
    }

    private static void kotlinc(String file, Path output) {
        Path classes = output.resolve("classes");
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        ExitCode exit = new K2JVMCompiler()
                .exec(
                        new PrintStream(log, true, UTF_8),
                        "-no-stdlib",
                        "-no-reflect",
                        "-jvm-target",
                        "17",
                        "-module-name",
                        file,
                        "-cp",
                        classes + File.pathSeparator + CLASS_PATH,
                        "-d",
                        classes.toString(),
                        Compiler.FIXTURES.resolve(FIXTURES).resolve(file).toString());
        assertThat(exit).as(log.toString(UTF_8)).isEqualTo(ExitCode.OK);
    }
}
