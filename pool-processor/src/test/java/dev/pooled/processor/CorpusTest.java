package dev.pooled.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compiles everything under {@code good} once with each compiler, and runs it. Each public static method of a class
 * named {@code *Checks} there is one test. {@code library} stands for a jar: it is compiled first, without processors.
 */
class CorpusTest {
    private static final Map<Compiler, Build> BUILDS = new EnumMap<>(Compiler.class);

    @TempDir
    static Path work;

    @BeforeAll
    static void compileTheCorpus() {
        for (Compiler compiler : Compiler.values()) {
            BUILDS.put(compiler, compile(compiler, work.resolve(compiler.name())));
        }
    }

    private static Build compile(Compiler compiler, Path output, String... options) {
        Compiler.JAVAC
                .compile(Compiler.sourcesIn("library"), output, List.of(), List.of())
                .assertClean();
        return compiler.compile(Compiler.sourcesIn("good"), output, List.of(new PooledProcessor()), List.of(options));
    }

    @TestFactory
    Stream<DynamicTest> compilesWithoutWarningsAndRunsOnJavac() throws Exception {
        return checks(BUILDS.get(Compiler.JAVAC));
    }

    @TestFactory
    Stream<DynamicTest> compilesAndRunsOnEcj() throws Exception {
        return checks(BUILDS.get(Compiler.ECJ));
    }

    private static Stream<DynamicTest> checks(Build build) throws Exception {
        URLClassLoader loader = build.assertClean().load();
        List<DynamicTest> tests = new ArrayList<>();
        for (Path source : Compiler.sourcesIn("good")) {
            String path = Compiler.FIXTURES.resolve("good").relativize(source).toString();
            if (path.endsWith("Checks.java")) {
                Class<?> checks = loader.loadClass(path.replace(".java", "").replaceAll("[/\\\\]", "."));
                tests.addAll(Build.checksOf(checks));
            }
        }
        assertThat(tests).isNotEmpty();
        return tests.stream();
    }

    @Test
    void writesTheSameBytesAgainEvenInTurkish() {
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("tr-TR"));
        try {
            assertThat(compile(Compiler.JAVAC, work.resolve("again"), "-proc:only")
                            .sources())
                    .isEqualTo(BUILDS.get(Compiler.JAVAC).sources());
        } finally {
            Locale.setDefault(before);
        }
    }

    /** Run with {@code -Dgolden.refresh} to accept a change. */
    @ParameterizedTest
    @ValueSource(
            strings = {"golden/ReadPoolMailPool.java", "golden/ReadPoolMailClient.java", "nullness/StoreClient.java"})
    void bothCompilersWriteTheGoldenFile(String name) throws IOException {
        Path golden =
                Compiler.FIXTURES.resolve("expected").resolve(Path.of(name).getFileName());
        if (Boolean.getBoolean("golden.refresh")) {
            Files.writeString(golden, BUILDS.get(Compiler.JAVAC).sources().get(name));
        }
        for (Compiler compiler : Compiler.values()) {
            assertThat(BUILDS.get(compiler).sources().get(name))
                    .as(compiler.name())
                    .isEqualTo(Files.readString(golden));
        }
    }
}
