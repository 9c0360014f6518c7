package dev.pooled.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualTest {
    private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();

    private static Sources sources;

    @BeforeAll
    static void readSources() throws IOException {
        sources = Sources.under(ROOT);
    }

    static List<Path> pages() throws IOException {
        var pages = new ArrayList<Path>();
        for (String folder : List.of("", "docs", "examples", "benchmarks")) {
            try (var markdown = Files.newDirectoryStream(ROOT.resolve(folder), "*.md")) {
                markdown.forEach(page -> pages.add(ROOT.relativize(page)));
            }
        }
        return pages;
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyCodeBlockComesFromACompiledSource(Path page) {
        assertThat(Page.read(ROOT.resolve(page)).codeBlocks())
                .filteredOn(block -> !sources.contain(block))
                .as("blocks of %s that no file under src/main or src/test holds", page)
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyRelativeLinkResolves(Path page) {
        assertThat(Page.read(ROOT.resolve(page)).brokenLinks())
                .as("broken links in %s", page)
                .isEmpty();
    }

    @Test
    void theCheckOfBlocksCatchesChangedReorderedAndUncompiledCode(@TempDir Path root) throws IOException {
        write(root.resolve("a/src/main/java/A.java"), "one();\ntwo();\nthree();");
        write(root.resolve("a/src/test/java/B.java"), "four();");
        write(root.resolve("a/target/src/main/C.java"), "built();");
        write(root.resolve("a/D.java"), "loose();");
        Sources some = Sources.under(root);

        assertThat(List.of("one( );  two();", "one();\n  // ...\nthree();", "four();"))
                .allMatch(some::contain);
        assertThat(List.of("one(1);", "one();three();", "two();\n// ...\none();", "one();\n// ...\nfour();"))
                .noneMatch(some::contain);
        assertThat(List.of("built();", "loose();")).noneMatch(some::contain);
    }

    @Test
    void theCheckOfLinksCatchesMissingFilesAndHeadings(@TempDir Path root) throws IOException {
        write(root.resolve("docs/b.md"), "# Is `max` right?");
        write(root.resolve("a.md"), """
                # Top
                [a](docs/b.md#is-max-right) [b](#top) [c](docs) [d](https://example.com/x) `[e](code.md)`
                [f](gone.md) [g](docs/b.md#gone) ![h](gone.svg) <img src="gone.png">

                - In a list:
                  ```java
                  nested();
                  ```

                ```kotlin
                suspending()
                ```
                ```kotlin
                dependencies {
                }
                ```
                """);
        Page page = Page.read(root.resolve("a.md"));

        assertThat(page.brokenLinks()).containsExactly("gone.md", "docs/b.md#gone", "gone.svg", "gone.png");
        assertThat(page.codeBlocks()).containsExactly("nested();\n", "suspending()\n");
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
