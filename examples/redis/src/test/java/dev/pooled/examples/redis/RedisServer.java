package dev.pooled.examples.redis;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;

/** A {@code redis-server} of the test's own, on a free loopback port. What it acknowledged survives a kill. */
final class RedisServer implements AutoCloseable {
    private static final String COMMAND = "redis-server";
    private static final String HOST = "127.0.0.1";

    private final Path folder;
    private final HostAndPort address;
    private Process process;

    RedisServer(Path folder) throws IOException {
        this.folder = folder;
        try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = new HostAndPort(HOST, probe.getLocalPort());
        }
    }

    /** In CI a missing server is a failure, not a reason to skip. */
    static boolean isInstalledOrRequired() {
        boolean run = Boolean.parseBoolean(System.getenv("CI"))
                || Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                        .anyMatch(directory -> new File(directory, COMMAND).canExecute());
        if (!run) {
            // Maven counts skipped tests, but does not say why.
            System.err.println("Skipping the Redis tests: " + COMMAND + " is not on the PATH");
        }
        return run;
    }

    HostAndPort address() {
        return address;
    }

    /** Returns once the server answers. */
    void start() throws IOException {
        Path log = folder.resolve("redis.log");
        var command = new ArrayList<>(List.of(COMMAND, "--bind", HOST, "--port", String.valueOf(address.getPort())));
        command.addAll(List.of("--dir", folder.toString(), "--appendonly", "yes", "--appendfsync", "no"));
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> !process.isAlive() || Files.readString(log).contains("Ready to accept connections"));
        if (!process.isAlive()) {
            throw new IOException(COMMAND + " did not start:\n" + Files.readString(log));
        }
    }

    /** Opens a connection that no pool knows of. */
    Jedis connect() {
        return new Jedis(address);
    }

    /** Ends the process with SIGKILL. */
    void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
        }
    }

    @Override
    public void close() {
        kill();
    }
}
