package dev.pooled.bench.item;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The installed PostgreSQL, on a free loopback port and in a temporary folder. */
public final class PostgresServer {
    private static final boolean AS_ROOT = "root".equals(System.getProperty("user.name"));

    /** PostgreSQL refuses to run as root. */
    private static final int NOBODY = 65534;

    private final Path folder = Files.createTempDirectory("pooled-bench");
    private final int port;
    private final String options;

    /** The server is no child of this process, so Ctrl-C does not reach it. */
    private final Thread onExit = new Thread(() -> {
        try {
            stop();
        } catch (IOException | InterruptedException failure) {
            throw new IllegalStateException("PostgreSQL may still be running in " + folder, failure);
        }
    });

    /** Each option is one of the server's own, such as {@code --max_connections=200}. */
    public PostgresServer(String... options) throws IOException, InterruptedException {
        this.options = String.join(" ", options);
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        if (AS_ROOT) {
            Files.setAttribute(folder, "unix:uid", NOBODY);
        }
        synchronized (this) {
            Runtime.getRuntime().addShutdownHook(onExit);
            control("initdb", "-o", "--username=bench --auth=trust --no-sync --no-locale");
            start();
        }
    }

    /** Starts it again after {@link #halt}. It returns up to 0.1 s after the server is ready. */
    public void start() throws IOException, InterruptedException {
        control("start", "-l", "log", "-o", "-p " + port + " -h 127.0.0.1 -k '' " + options);
    }

    /** Ends all sessions and stops the server, but keeps its files. */
    public void halt() throws IOException, InterruptedException {
        control("stop", "-m", "fast");
    }

    public int port() {
        return port;
    }

    public static boolean isInstalled() {
        return program().isPresent();
    }

    /** Debian keeps it off the PATH. */
    private static Optional<Path> program() {
        return Stream.concat(
                        Stream.ofNullable(System.getenv("PATH"))
                                .flatMap(path -> Stream.of(path.split(File.pathSeparator)))
                                .map(Path::of),
                        Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
                                .flatMap(Stream::of)
                                .map(version -> version.toPath().resolve("bin")))
                .map(candidate -> candidate.resolve("pg_ctl"))
                .filter(Files::isExecutable)
                .findFirst();
    }

    public String url() {
        return url(port);
    }

    /** Starts a relay that holds up each request for this long, and returns the address through it. */
    public String url(Duration latency) throws IOException {
        return url(SlowLink.to(port, latency));
    }

    public static String url(int port) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=bench&sslmode=disable";
    }

    /** Stops the server and deletes its files, unless that is done. */
    public synchronized void stop() throws IOException, InterruptedException {
        if (Files.notExists(folder)) {
            return;
        }
        if (Files.exists(folder.resolve("data/postmaster.pid"))) {
            control("stop", "-m", "immediate");
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private void control(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        if (AS_ROOT) {
            command.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.addAll(List.of(program().orElseThrow().toString(), "-D", "data"));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(command + " failed: " + output);
        }
    }
}
