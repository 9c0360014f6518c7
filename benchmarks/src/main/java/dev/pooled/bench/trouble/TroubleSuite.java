package dev.pooled.bench.trouble;

import dev.pooled.bench.item.PostgresServer;
import dev.pooled.servers.SilentProxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.logging.LogManager;

/** The scenarios. Both pools go through each at the same time, so they meet the same outage. */
public final class TroubleSuite {
    private static final Duration OUTAGE = Duration.ofSeconds(5);

    /** After this much idle time, both pools check a connection before they lend it. */
    private static final Duration QUIET = Duration.ofSeconds(1);

    private static final int OUTAGES = 3;

    private TroubleSuite() {}

    public static void main(String[] args) throws Exception {
        if (!PostgresServer.isInstalled()) {
            System.err.println("Install PostgreSQL");
            System.exit(2);
        }
        LogManager.getLogManager().reset();
        PostgresServer postgres = new PostgresServer();
        System.out.println("| Scenario | Pooled | HikariCP |\n|---|---|---|");
        try {
            rushes(postgres);
            for (int run = 0; run < OUTAGES; run++) {
                restart(postgres);
            }
            for (int run = 0; run < OUTAGES; run++) {
                failover(postgres);
            }
        } finally {
            postgres.stop();
        }
    }

    private static void rushes(PostgresServer postgres) throws Exception {
        try (Service pooled = Service.pooled(postgres.url());
                Service hikari = Service.hikari(postgres.url())) {
            print("The first rush of nested leases", List.of(pooled.nestedRush(), hikari.nestedRush()));
            print("The next rush", List.of(pooled.nestedRush(), hikari.nestedRush()));
        }
    }

    private static void restart(PostgresServer postgres) throws Exception {
        try (Service pooled = Service.pooled(postgres.url());
                Service hikari = Service.hikari(postgres.url())) {
            postgres.halt();
            List<Future<Long>> served = keepTrying(pooled, hikari);
            postgres.start();
            printSince("The server restarts", served);
        }
    }

    private static void failover(PostgresServer postgres) throws Exception {
        try (SilentProxy link = new SilentProxy(postgres.port());
                Service pooled = Service.pooled(PostgresServer.url(link.port()));
                Service hikari = Service.hikari(PostgresServer.url(link.port()))) {
            link.goSilent();
            List<Future<Long>> served = keepTrying(pooled, hikari);
            link.heal();
            printSince("A failover leaves all connections silent", served);
        }
    }

    /** Lets the outage pass. */
    private static List<Future<Long>> keepTrying(Service pooled, Service hikari) throws InterruptedException {
        Thread.sleep(QUIET.toMillis());
        List<Future<Long>> served = List.of(pooled.firstAnswer(), hikari.firstAnswer());
        Thread.sleep(OUTAGE.minus(QUIET).toMillis());
        return served;
    }

    private static void printSince(String scenario, List<Future<Long>> served) throws Exception {
        long back = System.nanoTime();
        List<String> cells = new ArrayList<>();
        for (Future<Long> at : served) {
            cells.add(Service.seconds(Math.max(0, at.get() - back)));
        }
        printRow(scenario, cells);
    }

    private static void print(String scenario, List<Future<String>> outcomes) throws Exception {
        printRow(scenario, List.of(outcomes.get(0).get(), outcomes.get(1).get()));
    }

    private static void printRow(String scenario, List<String> cells) {
        System.out.println("| " + scenario + " | " + String.join(" | ", cells) + " |");
    }
}
