package dev.pooled.examples.lettuce;

import static org.awaitility.Awaitility.await;

import io.lettuce.core.RedisURI;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/** A {@code redis-server} of the test's own, on a free loopback port. */
record RedisServer(Process process, RedisURI address) implements AutoCloseable {
    private static final String COMMAND = "redis-server";
    private static final String HOST = "127.0.0.1";

    /** In CI a missing server is a failure, not a reason to skip. */
    static boolean isInstalledOrRequired() {
        return Boolean.parseBoolean(System.getenv("CI"))
                || Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                        .anyMatch(directory -> new File(directory, COMMAND).canExecute());
    }

    /** Returns once the server answers. */
    static RedisServer start(Path folder) throws IOException {
        int port;
        try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        Path log = folder.resolve("redis.log");
        Process process = new ProcessBuilder(COMMAND, "--bind", HOST, "--port", String.valueOf(port))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> !process.isAlive() || Files.readString(log).contains("Ready to accept connections"));
        if (!process.isAlive()) {
            throw new IOException(COMMAND + " did not start:\n" + Files.readString(log));
        }
        return new RedisServer(process, RedisURI.create(HOST, port));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
