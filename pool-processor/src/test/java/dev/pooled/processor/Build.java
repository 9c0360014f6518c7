package dev.pooled.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.DynamicTest;
import org.junit.platform.commons.support.ReflectionSupport;

/** What one run of a {@link Compiler} left behind. */
record Build(
        boolean succeeded,
        List<Diagnostic<? extends JavaFileObject>> diagnostics,
        String log,
        Path generated,
        Path classes) {
    Build assertClean() {
        assertThat(diagnostics.stream()
                        .filter(diagnostic -> diagnostic.getKind() != Diagnostic.Kind.NOTE)
                        .map(diagnostic -> place(diagnostic) + " " + diagnostic.getMessage(Locale.ROOT) + "\n"))
                .isEmpty();
        assertThat(succeeded).as(log).isTrue();
        return this;
    }

    /** Returns the file name and line, such as {@code Names.java:12}. */
    static String place(Diagnostic<? extends JavaFileObject> diagnostic) {
        JavaFileObject source = diagnostic.getSource();
        return source == null ? "nowhere" : Path.of(source.getName()).getFileName() + ":" + diagnostic.getLineNumber();
    }

    /** Returns each generated source by its path, such as {@code mail/MailPool.java}. */
    Map<String, String> sources() {
        Map<String, String> sources = new TreeMap<>();
        for (Path file : Compiler.sourcesIn(generated.toAbsolutePath().toString())) {
            try {
                sources.put(generated.relativize(file).toString().replace('\\', '/'), Files.readString(file));
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return sources;
    }

    /** Makes a test of each public method of the class. */
    static List<DynamicTest> checksOf(Class<?> checks) {
        return Arrays.stream(checks.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()) && !method.isSynthetic())
                .sorted(Comparator.comparing(Method::getName))
                .map(method -> dynamicTest(
                        checks.getSimpleName() + "." + method.getName(),
                        () -> ReflectionSupport.invokeMethod(method, null)))
                .toList();
    }

    URLClassLoader load() throws IOException {
        return new URLClassLoader(new URL[] {classes.toUri().toURL()}, Build.class.getClassLoader());
    }
}
