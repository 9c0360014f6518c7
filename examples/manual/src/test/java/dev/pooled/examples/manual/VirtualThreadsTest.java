package dev.pooled.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;

class VirtualThreadsTest {
    static List<Future<String>> askAll(ExecutorService threads, SessionPool pool, List<String> questions) {
        return questions.stream()
                .map(question -> threads.submit(() -> pool.call(session -> session.ask(question))))
                .toList();
    }

    @Test
    @EnabledForJreRange(minVersion = 21)
    void tenThousandVirtualThreadsShareTenItems() throws Exception {
        // By reflection, because this is compiled for Java 17.
        Object threads =
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        assertAllAnswered((ExecutorService) threads);
    }

    @Test
    void theSameCodeServesPlatformThreads() throws Exception {
        assertAllAnswered(Executors.newFixedThreadPool(50));
    }

    private static void assertAllAnswered(ExecutorService threads) throws Exception {
        List<String> questions =
                IntStream.range(0, 10_000).mapToObj(Integer::toString).toList();
        try (var pool = new SessionPool(new SessionFactory(() -> "secret"))) {
            List<Future<String>> answers = askAll(threads, pool, questions);

            for (int i = 0; i < questions.size(); i++) {
                assertThat(answers.get(i).get()).isEqualTo("Answer to " + i);
            }
            assertThat(pool.stats().totalCreated()).isLessThanOrEqualTo(10);
        } finally {
            threads.shutdownNow();
        }
    }
}
