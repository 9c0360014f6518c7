package dev.pooled.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.annotation.Pooled;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.lang.model.element.Element;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The rules that Gradle sets for an isolating processor, checked without Gradle. */
class IncrementalBuildTest {
    @TempDir
    Path work;

    @Test
    void isDeclaredIsolatingAndItsAnnotationsOutliveTheSource() {
        assertThat(Path.of("target/classes/META-INF/gradle/incremental.annotation.processors"))
                .hasContent(PooledProcessor.class.getName() + ",isolating");
        assertThat(List.of(Pooled.class, Pooled.List.class))
                .allMatch(type -> type.getAnnotation(Retention.class).value() == RetentionPolicy.CLASS);
    }

    /** Like Gradle's, the wrapped environment is not javac's own, so any use of compiler internals would fail. */
    @Test
    void eachFileHasItsFactoryAsItsOneOriginatingElement() {
        Map<String, List<String>> origins = new HashMap<>();
        Processor real = new PooledProcessor();
        Processor wrapped = proxy(
                Processor.class,
                (self, method, arguments) -> method.getName().equals("init")
                        ? method.invoke(real, recording((ProcessingEnvironment) arguments[0], origins))
                        : method.invoke(real, arguments));

        Compiler.JAVAC
                .compile(Compiler.sourcesIn("good/golden"), work, List.of(wrapped), List.of())
                .assertClean();

        assertThat(origins)
                .isEqualTo(Map.of(
                        "golden.ReadPoolMailPool", List.of("MailFactory"),
                        "golden.ReadPoolMailClient", List.of("MailFactory")));
    }

    @Test
    void aFactoryGetsTheSameFilesAloneAmongOthersAndOverItsLastOutput() {
        List<Path> together = new ArrayList<>(Compiler.sourcesIn("good/golden"));
        together.addAll(Compiler.sourcesIn("good/nullness"));
        Map<String, String> alone = Compiler.JAVAC
                .compile(Compiler.sourcesIn("good/golden"), work)
                .assertClean()
                .sources();

        assertThat(alone).hasSize(2);
        assertThat(Compiler.JAVAC.compile(together, work).assertClean().sources())
                .containsAllEntriesOf(alone);
    }

    private static ProcessingEnvironment recording(ProcessingEnvironment real, Map<String, List<String>> origins) {
        Filer filer = proxy(Filer.class, (self, method, arguments) -> {
            origins.put(
                    arguments[0].toString(),
                    Arrays.stream((Element[]) arguments[arguments.length - 1])
                            .map(origin -> origin.getSimpleName().toString())
                            .toList());
            return method.invoke(real.getFiler(), arguments);
        });
        return proxy(
                ProcessingEnvironment.class,
                (self, method, arguments) ->
                        method.getName().equals("getFiler") ? filer : method.invoke(real, arguments));
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
