package dev.pooled.processor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.annotation.processing.Processor;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.eclipse.jdt.internal.compiler.tool.EclipseCompiler;

/** The compilers that the corpus runs on. They read and write real files, as in a user's build. */
enum Compiler {
    JAVAC,
    ECJ;

    static final Path FIXTURES = Path.of("src/test/resources");

    /** Compiles with our processor alone. */
    Build compile(List<Path> sources, Path output) {
        return compile(sources, output, List.of(new PooledProcessor()), List.of());
    }

    /** Classes and generated sources go to {@code output}, which is also on the class path. */
    Build compile(List<Path> sources, Path output, List<Processor> processors, List<String> moreOptions) {
        JavaCompiler compiler = this == JAVAC ? ToolProvider.getSystemJavaCompiler() : new EclipseCompiler();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(diagnostics, Locale.ROOT, UTF_8)) {
            Path generated = Files.createDirectories(output.resolve("generated"));
            Path classes = Files.createDirectories(output.resolve("classes"));
            // The warnings of ecj are a matter of each project's taste, so only its errors count.
            List<String> all = new ArrayList<>(
                    this == JAVAC
                            ? List.of("-Xlint:all,-processing", "-Werror", "-Xmaxerrs", "9999")
                            : List.of("-17", "-nowarn"));
            all.addAll(List.of("-d", classes.toString(), "-s", generated.toString(), "-encoding", "UTF-8"));
            all.addAll(List.of("-cp", classes + File.pathSeparator + System.getProperty("java.class.path")));
            all.addAll(processors.isEmpty() ? List.of("-proc:none") : List.of());
            all.addAll(moreOptions);
            StringWriter log = new StringWriter();
            JavaCompiler.CompilationTask task = compiler.getTask(
                    log,
                    files,
                    diagnostics,
                    all,
                    null,
                    files.getJavaFileObjectsFromFiles(
                            sources.stream().map(Path::toFile).toList()));
            task.setProcessors(processors);
            return new Build(task.call(), diagnostics.getDiagnostics(), log.toString(), generated, classes);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Returns the Java files under a folder, which may be given relative to the fixtures. */
    static List<Path> sourcesIn(String folder) {
        try (Stream<Path> files = Files.walk(FIXTURES.resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(".java"))
                    .sorted()
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
