package dev.pooled.servers;

import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Redis, which saves nothing unless it is told to. */
public final class RedisServer extends Server implements AutoCloseable {
    private final List<String> command = new ArrayList<>();
    private @Nullable Process process;

    /** Takes lines of {@code redis.conf}, in which {@code PORT} stands for its port. It is not yet running. */
    public RedisServer(String... configuration) throws Exception {
        String lines = "bind 127.0.0.1\nport PORT\nsave \"\"\n" + String.join("\n", configuration) + "\n";
        Path file = Files.writeString(folder.resolve("redis.conf"), lines.replace(" PORT", " " + port));
        command.addAll(List.of(find("redis-server", Stream.of()).toString(), file.toString()));
        if (lines.contains("\nsentinel ")) {
            command.add("--sentinel");
        }
    }

    public static RedisServer launch(String... configuration) throws Exception {
        RedisServer server = new RedisServer(configuration);
        server.start();
        return server;
    }

    public String url() {
        return "redis://127.0.0.1:" + port;
    }

    @Override
    public void start() throws Exception {
        Files.deleteIfExists(folder.resolve("output"));
        Process started = launch(command);
        process = started;
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> !started.isAlive() || output().matches("(?s).*(Ready to accept|\\+monitor).*"));
        if (!started.isAlive()) {
            throw new IllegalStateException("Redis did not start:\n" + output());
        }
    }

    @Override
    public void stop() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    @Override
    public void close() {
        stop();
    }
}
