package dev.pooled.examples.mail;

import com.icegreen.greenmail.user.UserException;
import jakarta.mail.MessagingException;
import jakarta.mail.internet.MimeMessage;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Sends for many tenants, each over its own login, from more threads than the pool has places. */
final class TenantsDemo {
    private static final int THREADS = 64;

    private final EmbeddedServer server;
    private final PrintWriter out;

    TenantsDemo(EmbeddedServer server, PrintWriter out) {
        this.server = server;
        this.out = out;
    }

    void run(int tenants) throws UserException, MessagingException, InterruptedException, ExecutionException {
        try (var pool = new TenantMailTransportPool(new TenantTransportFactory())) {
            sendAll(pool, addTenants(tenants));
        }
        out.printf(
                "%d messages from %d tenants arrived over %d connections.%n",
                server.receivedSubjects().size(), tenants, server.connectionsOpened());
        out.printf(
                "The server had at most %d open at once, and %d for one tenant.%n",
                server.connections().peak(), server.connections().peakOfOneSender());
    }

    List<Tenant> addTenants(int count) throws UserException {
        var tenants = new ArrayList<Tenant>();
        for (int i = 0; i < count; i++) {
            tenants.add(server.addTenant(
                    "tenant" + i + "@example.com", UUID.randomUUID().toString()));
        }
        return tenants;
    }

    /** Sends a message for each tenant, and as many again for the first, which is the busy one. */
    static void sendAll(TenantMailTransportPool pool, List<Tenant> tenants)
            throws InterruptedException, ExecutionException {
        var work = new ArrayList<Callable<Receipt>>();
        for (Tenant tenant : tenants) {
            work.add(() -> send(pool, tenant, "From " + tenant));
            work.add(() -> send(pool, tenants.get(0), "About " + tenant));
        }
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            for (Future<Receipt> sent : threads.invokeAll(work)) {
                sent.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    static Receipt send(TenantMailTransportPool pool, Tenant tenant, String subject) throws MessagingException {
        MimeMessage message = tenant.account().compose(EmbeddedServer.mailbox(), subject, "Hello.");
        try (TenantMailTransportClient mail = pool.client(tenant)) {
            return mail.send(message);
        }
    }
}
