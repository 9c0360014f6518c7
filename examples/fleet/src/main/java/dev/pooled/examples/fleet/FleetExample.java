package dev.pooled.examples.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Moves a load from pod to pod: once with the connections split evenly, and once with one limit for all. */
public final class FleetExample {
    private final String databaseUrl;
    private final String redisUrl;
    private final Duration turn;

    FleetExample(String databaseUrl, String redisUrl, Duration turn) {
        this.databaseUrl = databaseUrl;
        this.redisUrl = redisUrl;
        this.turn = turn;
    }

    public static void main(String[] args) throws Exception {
        if (args.length != 2) {
            throw new IllegalArgumentException("Give a JDBC URL of PostgreSQL, and a Redis URL");
        }
        var example = new FleetExample(args[0], args[1], Duration.ofSeconds(2));
        System.out.println(compare(example.run(false), example.run(true)));
    }

    static String compare(Result split, Result shared) {
        return "Split evenly: %s%nOne limit:    %s%nThat is %.1f times the throughput."
                .formatted(split, shared, (double) shared.queries() / split.queries());
    }

    /** Each pod is the busy one for one turn. */
    Result run(boolean shared) throws Exception {
        List<Process> pods = new ArrayList<>();
        try {
            for (int i = 0; i < Pod.COUNT; i++) {
                pods.add(start(shared));
            }
            for (Process pod : pods) {
                answerOf(pod);
            }
            for (Process pod : pods) {
                tell(pod, "go");
            }
            for (Process pod : pods) {
                tell(pod, "true");
                Thread.sleep(turn.toMillis());
                tell(pod, "false");
            }
            return finish(pods);
        } finally {
            pods.forEach(Process::destroy);
        }
    }

    private static Result finish(List<Process> pods) throws IOException, InterruptedException {
        for (Process pod : pods) {
            pod.outputWriter(UTF_8).close();
        }
        Result total = new Result(0, 0, 0);
        for (Process pod : pods) {
            total = total.plus(Result.fromLine(answerOf(pod)));
            pod.waitFor();
        }
        return total;
    }

    private Process start(boolean shared) throws IOException, URISyntaxException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process pod = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath(),
                        Pod.class.getName(),
                        String.valueOf(shared))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        tell(pod, databaseUrl);
        tell(pod, redisUrl);
        return pod;
    }

    /** Maven runs an example in a class loader of its own. */
    private static String classPath() throws URISyntaxException {
        if (!(Pod.class.getClassLoader() instanceof URLClassLoader loader)) {
            return System.getProperty("java.class.path");
        }
        var path = new StringJoiner(File.pathSeparator);
        for (URL entry : loader.getURLs()) {
            path.add(Path.of(entry.toURI()).toString());
        }
        return path.toString();
    }

    private static void tell(Process pod, String line) throws IOException {
        pod.outputWriter(UTF_8).append(line).append('\n').flush();
    }

    private static String answerOf(Process pod) throws IOException {
        String line = pod.inputReader(UTF_8).readLine();
        if (line == null) {
            throw new IOException("A pod has failed; its error is above");
        }
        return line;
    }
}
