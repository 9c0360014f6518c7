package dev.pooled.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.JavaFileObjects;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.RoundEnvironment;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Prints the time spent inside the processor. It is a measurement, and asserts only that the work was done. */
@Tag("cost")
class CostTest {
    private static final int RUNS = 5;

    @Test
    void printsTheTimeOfEachWorkload() {
        System.out.printf(Locale.ROOT, "%-26s %8.1f ms%n", "1 pool, cold", time(pools(1, 10)) / 1e6);
        for (int warmUp = 0; warmUp < 3; warmUp++) {
            time(pools(500, 10));
        }
        for (int count : new int[] {1, 50, 500}) {
            print(count + " pools of 10 methods", pools(count, 10));
        }
        for (int methods : new int[] {100, 1000}) {
            print("1 pool of " + methods + " methods", pools(1, methods));
        }
        print("Jedis", List.of(factory(0, "redis.clients.jedis.Jedis", "")));
    }

    private static void print(String workload, List<JavaFileObject> sources) {
        long[] times = new long[RUNS];
        Arrays.setAll(times, run -> time(sources));
        Arrays.sort(times);
        System.out.printf(
                Locale.ROOT,
                "%-26s %8.1f ms (%.1f to %.1f), %.2f ms a pool%n",
                workload,
                times[RUNS / 2] / 1e6,
                times[0] / 1e6,
                times[RUNS - 1] / 1e6,
                times[RUNS / 2] / 1e6 / sources.size());
    }

    private static List<JavaFileObject> pools(int count, int methods) {
        String body = IntStream.range(0, methods)
                .mapToObj(
                        i -> "java.util.List<String> call" + i + "(String key, int limit) throws java.io.IOException;")
                .collect(Collectors.joining());
        return IntStream.range(0, count)
                .mapToObj(i -> factory(i, "Factory" + i + ".Item" + i, "interface Item" + i + " {" + body + "}"))
                .toList();
    }

    private static JavaFileObject factory(int number, String item, String body) {
        return JavaFileObjects.forSourceString(
                "cost.Factory" + number,
                "package cost; @dev.pooled.annotation.Pooled(min = 1, max = 20, leaseTimeout = \"5s\")"
                        + " interface Factory" + number + " extends dev.pooled.ItemFactory<" + item + "> {" + body
                        + "}");
    }

    private static long time(List<JavaFileObject> sources) {
        Timed processor = new Timed();
        Compilation compilation = com.google.testing.compile.Compiler.javac()
                .withProcessors(processor)
                .withOptions("-proc:only")
                .compile(sources);
        assertThat(compilation.generatedSourceFiles()).hasSize(2 * sources.size());
        return processor.nanos;
    }

    private static final class Timed extends AbstractProcessor {
        private final PooledProcessor real = new PooledProcessor();
        long nanos;

        @Override
        public synchronized void init(ProcessingEnvironment environment) {
            real.init(environment);
        }

        @Override
        public Set<String> getSupportedAnnotationTypes() {
            return real.getSupportedAnnotationTypes();
        }

        @Override
        public SourceVersion getSupportedSourceVersion() {
            return real.getSupportedSourceVersion();
        }

        @Override
        public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
            long start = System.nanoTime();
            real.process(annotations, round);
            nanos += System.nanoTime() - start;
            return false;
        }
    }
}
