package dev.pooled.servers;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** PostgreSQL, with the superuser {@code admin}. */
public final class PostgresServer extends Server {
    /** PostgreSQL refuses to run as root. */
    private static final int NOBODY = 65534;

    private final Path control;

    private final String options;

    private PostgresServer(Path control, String options) throws Exception {
        this.options = options;
        this.control = control;
        if (AS_ROOT) {
            Files.setAttribute(folder, "unix:uid", NOBODY);
        }
        Files.writeString(folder.resolve("password"), PASSWORD);
        control("initdb", "-o", "--username=admin --pwfile=password --auth=password --no-sync --no-locale -E UTF8");
        start();
    }

    public static PostgresServer launch(String... options) throws Exception {
        File[] debian = new File("/usr/lib/postgresql").listFiles();
        Stream<Path> versions = debian == null ? Stream.of() : Stream.of(debian).map(File::toPath);
        return new PostgresServer(
                find("pg_ctl", versions.sorted(Comparator.reverseOrder()).map(version -> version.resolve("bin"))),
                String.join(" ", options));
    }

    @Override
    public void start() throws Exception {
        control("start", "-o", "-p " + port + " -h 127.0.0.1 -k '' -c fsync=off -c shared_buffers=16MB " + options);
    }

    @Override
    public void stop() throws Exception {
        if (Files.exists(folder.resolve("data/postmaster.pid"))) {
            control("stop", "-m", "fast");
        }
    }

    private void control(String... arguments) throws Exception {
        List<String> command = new ArrayList<>();
        if (AS_ROOT) {
            command.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        command.addAll(List.of(control.toString(), "-D", folder.resolve("data").toString()));
        command.addAll(List.of(arguments));
        run(command);
    }
}
