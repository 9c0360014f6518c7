package dev.pooled.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.auto.value.processor.AutoValueProcessor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OtherProcessorsTest {
    @TempDir
    Path work;

    @ParameterizedTest(name = "ours first: {0}")
    @ValueSource(booleans = {true, false})
    void waitsForWhatOthersGenerateAndWritesEachPoolInTheEarliestRound(boolean oursFirst) throws Exception {
        Neighbour neighbour = new Neighbour();

        Build build = compile("toolchains/rounds", oursFirst, neighbour, new AutoValueProcessor());

        assertThat(run(build, "rounds.Factories")).isEqualTo(List.of(25, 3));
        assertThat(neighbour.roundOf)
                .containsEntry("PromptRunnablePool", 2)
                .containsEntry("LateObjectPool", 3)
                .containsEntry("AutoValue_Factories_SettingsPool", 3)
                .containsEntry("GatewayPool", 4);
    }

    @ParameterizedTest(name = "ours first: {0}")
    @ValueSource(booleans = {true, false})
    void theClientHasTheMethodsThatLombokAdds(boolean oursFirst) throws Exception {
        Processor lombok = Class.forName("lombok.launch.AnnotationProcessorHider$AnnotationProcessor")
                .asSubclass(Processor.class)
                .getConstructor()
                .newInstance();

        Build build = compile("toolchains/lombok", oursFirst, lombok);

        assertThat(run(build, "accounts.Accounts")).isEqualTo("made by Lombok");
    }

    private Build compile(String folder, boolean oursFirst, Processor... others) {
        List<Processor> processors = new ArrayList<>(List.of(others));
        processors.add(oursFirst ? 0 : others.length, new PooledProcessor());
        return Compiler.JAVAC
                .compile(Compiler.sourcesIn(folder), work, processors, List.of())
                .assertClean();
    }

    private static Object run(Build build, String className) throws Exception {
        try (URLClassLoader loader = build.load()) {
            Method run = loader.loadClass(className).getMethod("run");
            run.setAccessible(true);
            return run.invoke(null);
        }
    }

    /** Generates a constant, and notes in which round each class appears. */
    private static final class Neighbour extends AbstractProcessor {
        final Map<String, Integer> roundOf = new HashMap<>();
        private int round;

        @Override
        public Set<String> getSupportedAnnotationTypes() {
            return Set.of("*");
        }

        @Override
        public SourceVersion getSupportedSourceVersion() {
            return SourceVersion.latestSupported();
        }

        @Override
        public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment environment) {
            round++;
            environment
                    .getRootElements()
                    .forEach(root -> roundOf.put(root.getSimpleName().toString(), round));
            if (round == 1) {
                try (Writer source = processingEnv
                        .getFiler()
                        .createSourceFile("rounds.Limits")
                        .openWriter()) {
                    source.write("package rounds; class Limits { static final int MAX = 3; }");
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            }
            return false;
        }
    }
}
