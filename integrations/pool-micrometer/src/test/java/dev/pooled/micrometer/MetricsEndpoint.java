package dev.pooled.micrometer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import java.util.stream.Collectors;

/** A Prometheus registry behind a real HTTP endpoint on loopback. */
final class MetricsEndpoint implements AutoCloseable {
    final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final HttpServer server;

    MetricsEndpoint() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/metrics", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                registry.scrape(exchange.getResponseBody());
            }
        });
        server.start();
    }

    String text() throws IOException {
        URI uri = URI.create("http://localhost:" + server.getAddress().getPort() + "/metrics");
        try (InputStream body = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    /** Returns every sample by its name and labels, as the exposition format writes them. */
    Map<String, Double> scrape() throws IOException {
        return text().lines()
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
    }

    @Override
    public void close() {
        server.stop(0);
        registry.close();
    }
}
