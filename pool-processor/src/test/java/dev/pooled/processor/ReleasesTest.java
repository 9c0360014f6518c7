package dev.pooled.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ReleasesTest {
    static IntStream longTermReleases() {
        return IntStream.of(17, 21, 25)
                .filter(release -> release <= Runtime.version().feature());
    }

    @ParameterizedTest
    @MethodSource("longTermReleases")
    void aClientLeavesOutPreviewMethods(int release, @TempDir Path work) {
        Build build = Compiler.JAVAC.compile(
                Compiler.sourcesIn("toolchains/releases"),
                work,
                List.of(new PooledProcessor()),
                List.of("--release", String.valueOf(release)));

        assertThat(build.assertClean().sources()).hasSize(10);
    }
}
